import type { Zone } from "#schemas/zone";
import { linesOf, wordsOf } from "../../ui/entries.ts";
import { Checkbox, Segments, TextArea } from "../../ui/fields.tsx";
import type { Entries } from "../../ui/form.tsx";

const KINDS = { urls: "URLs", tags: "Tags", prefixes: "Prefixes", hosts: "Hosts", everything: "Everything" };
export type Kind = keyof typeof KINDS;

const HINTS = {
  urls: "One to a line. Every variant goes, whatever the scheme. A path alone is purged on each of the zone's hosts.",
  tags: "As the origin sends them in Surrogate-Key or Cache-Tag, in any case.",
  prefixes: "One to a line. Whatever starts with the text goes: /blog also matches /blogs.",
  hosts: "Everything under exactly these hosts.",
};

export function purgeOf({ text }: Entries, zone: Zone, kind: Kind) {
  const onHosts = (item: string) => (item.startsWith("/") ? zone.hosts.map((each) => each + item) : item);
  const items =
    kind === "tags" || kind === "hosts" ? wordsOf(text(kind)) : linesOf(text(kind)).flatMap(onHosts);
  return { [kind]: kind === "everything" || items, soft: text("soft") !== "" };
}

interface Props {
  zone: Zone;
  kind: Kind;
  onKind(kind: Kind): void;
  initial?: Partial<Record<Kind, string>>;
}

export function PurgeFields({ zone, kind, onKind, initial }: Props) {
  const [host] = zone.hosts;
  const examples = {
    urls: `${host}/blog/hello`,
    tags: "post-1 home",
    prefixes: `${host}/blog/`,
    hosts: host,
  };
  return (
    <>
      <Segments legend="Purge by" options={KINDS} value={kind} onChange={onKind} />
      {kind === "everything" ? (
        <Checkbox
          label="The origin can take the load"
          hint="Every page of the zone will be asked for again."
          required
        />
      ) : (
        <TextArea
          key={kind}
          label={`${KINDS[kind]} to purge`}
          hint={HINTS[kind]}
          name={kind}
          rows={5}
          placeholder={examples[kind]}
          defaultValue={initial?.[kind]}
          spellCheck={false}
          required
        />
      )}
      <Checkbox
        label="Soft purge"
        hint="Marks copies stale in place of removing them. They are revalidated, and can stand in if the origin fails."
        name="soft"
      />
    </>
  );
}
