import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { MAX_NAME_LENGTH } from "#schemas/limits";
import { useChanges } from "../../api/hooks.ts";
import { isAdmin, useIdentity } from "../../session/session.ts";
import { Card } from "../../ui/card.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { Failure, Notice } from "../../ui/status.tsx";
import { type ZoneProps, zoneLink } from "../zones.ts";
import { CLIENTS } from "./snippets.ts";

const NO_KEY = "YOUR_KEY";

/** What to paste so that a program purges this zone, with a key of its own once one is made. */
export function Clients({ zone }: ZoneProps) {
  const keys = useChanges("/v1/keys");
  const mayMake = isAdmin(useIdentity());
  const name = `Purges ${zone.name}`.slice(0, MAX_NAME_LENGTH);
  const making = useMutation({
    mutationFn: () => keys.create<{ secret: string }>({ name, scopes: ["purge"], zone: zone.id }),
  });
  const blanks = {
    url: location.origin,
    key: making.data?.secret ?? NO_KEY,
    zone: zone.id,
    host: zone.hosts[0]?.replace("*", "www") ?? "",
  };
  const make = (
    <button
      type="button"
      className="button small primary"
      onClick={() => making.isPending || making.mutate()}
    >
      Make a key and fill it in
    </button>
  );

  return (
    <>
      <Failure error={making.error} />
      {making.data ? (
        <Notice tone="success">
          The key is filled in below, and is shown only until you leave this page. It can purge this zone and
          no other. Settings lists it as “{name}”.
        </Notice>
      ) : (
        <Notice tone="info" action={mayMake && make}>
          Each of these needs a key with the purge scope in place of {NO_KEY}.
          {!mayMake && " Ask an admin for one."}
        </Notice>
      )}
      {Object.entries(CLIENTS).map(([via, { title, about, paste }]) => (
        <Card
          key={via}
          title={title}
          about={about}
          actions={<Link {...zoneLink(zone.id, "history", { via })}>Its purges</Link>}
        >
          <Snippet text={paste(blanks)} />
        </Card>
      ))}
    </>
  );
}
