import { useState } from "react";
import type { NewRelease, Release } from "#schemas/release";
import type { Zone } from "#schemas/zone";
import { useChanges, useWholeList } from "../api/hooks.ts";
import { type Kind, PurgeFields, purgeOf } from "../cache/purge/purge-fields.tsx";
import { ZONES_PATH } from "../cache/zones.ts";
import { type Clock, useClock } from "../format/clock.ts";
import { Field, SelectField } from "../ui/fields.tsx";
import { type Entries, Form } from "../ui/form.tsx";
import { MomentField } from "../ui/moment-field.tsx";
import { RELEASES_PATH } from "./verdict.tsx";

export function MarkForm({ close, onMarked }: { close(): void; onMarked(id: string): void }) {
  const { create } = useChanges(RELEASES_PATH);
  const zones = useWholeList<Zone>(ZONES_PATH).data ?? [];
  const [zone, setZone] = useState<Zone>();
  const [kind, setKind] = useState<Kind>("tags");
  const clock = useClock();

  async function mark(entries: Entries) {
    const body: NewRelease = {
      ...notesOf(entries, clock),
      version: entries.text("version"),
      service: entries.text("service").trim() || null,
      purge: zone && { zone: zone.id, ...purgeOf(entries, zone, kind) },
    };
    onMarked((await create<Release>(body)).id);
  }

  return (
    <Form submit="Mark" cancel={close} action={mark}>
      <Field label="Version" name="version" required hint="As in the release field of its events." />
      <Field label="Service" name="service" hint="Leave it empty for a deploy of every service." />
      <NoteFields />
      {zones.length > 0 && (
        <SelectField
          label="Purge the cache of"
          value={zone?.id ?? ""}
          onChange={({ target }) => setZone(zones.find(({ id }) => id === target.value))}
          options={[["", "No zone"], ...zones.map(({ id, name }) => [id, name] as const)]}
        />
      )}
      {zone && <PurgeFields zone={zone} kind={kind} onKind={setKind} />}
    </Form>
  );
}

export function EditForm({ release, close }: { release: Release; close(): void }) {
  const { update } = useChanges(RELEASES_PATH);
  const clock = useClock();
  return (
    <Form
      submit="Save"
      cancel={close}
      action={(entries) => update(release.id, notesOf(entries, clock, release)).then(close)}
    >
      <NoteFields release={release} />
    </Form>
  );
}

function NoteFields({ release }: { release?: Release }) {
  return (
    <>
      <MomentField
        label="Deployed at"
        name="deployedAt"
        time={release?.deployedAt}
        hint={release ? undefined : "Leave it empty for now."}
      />
      <Field label="Description" name="description" defaultValue={release?.description ?? ""} />
      <Field
        label="Link"
        name="url"
        type="url"
        defaultValue={release?.url ?? ""}
        hint="Such as the commit, or the run that deployed it."
      />
    </>
  );
}

function notesOf({ text }: Entries, clock: Clock, before?: Release) {
  const typed = clock.fromInput(text("deployedAt"));
  // The field holds whole seconds, so a time that was not edited is not sent back.
  const isKept = Number.isNaN(typed) || (before && clock.toInput(typed) === clock.toInput(before.deployedAt));
  return {
    description: text("description") || null,
    url: text("url") || null,
    deployedAt: isKept ? undefined : typed,
  };
}
