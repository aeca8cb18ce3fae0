import { useState } from "react";
import { Card } from "../../ui/card.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Form } from "../../ui/form.tsx";
import { useParameter } from "../../ui/use-parameter.ts";
import { useZoneSearch, type ZoneProps } from "../zones.ts";
import { type Kind, PurgeFields, purgeOf } from "./purge-fields.tsx";
import { usePurge } from "./purges.ts";
import { Receipt } from "./receipt.tsx";

export function PurgeForm({ zone }: ZoneProps) {
  const { tag, url } = useZoneSearch();
  const [id, setId] = useParameter("purge");
  const [kind, setKind] = useState<Kind>(tag ? "tags" : "urls");
  const purge = usePurge(zone);

  return (
    <div className="columns cache-top">
      <Card title="Purge" about="Change the origin first, and purge once.">
        <Form
          submit={kind === "everything" ? "Purge everything" : "Purge"}
          destroys={kind === "everything"}
          action={async (entries) => setId(await purge(purgeOf(entries, zone, kind)))}
        >
          <PurgeFields zone={zone} kind={kind} onKind={setKind} initial={{ urls: url, tags: tag }} />
        </Form>
      </Card>
      <Card title="Receipt">
        {id ? (
          <Receipt zone={zone} id={id} />
        ) : (
          <Empty title="Nothing purged yet">
            Each region shows here as it confirms. From then on, no visitor there gets the old content.
          </Empty>
        )}
      </Card>
    </div>
  );
}
