import { useState } from "react";
import { MAX_NAME_LENGTH } from "#schemas/limits";
import type { SavedQuery } from "#schemas/saved-query";
import { useChanges } from "../../api/hooks.ts";
import { Checkbox, Field } from "../../ui/fields.tsx";
import { type Entries, Form } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";
import { PATH, useSavedQueries } from "./saved-queries.tsx";

/** Saving under a name that is taken replaces that query, and the button says so. */
export function SaveQueryForm({ query, close }: { query: SavedQuery["query"]; close(): void }) {
  const changes = useChanges(PATH);
  const [name, setName] = useState("");
  const namesake = useSavedQueries().data?.find((saved) => saved.name === name.trim());

  async function save({ text }: Entries) {
    const body = {
      name: name.trim(),
      query: { ...query, timeframe: text("range") ? query.timeframe : undefined },
    };
    await (namesake ? changes.update(namesake.id, body) : changes.create(body));
    close();
    toast(`Saved ${body.name}.`);
  }

  return (
    <Form submit={namesake ? "Replace" : "Save"} action={save} cancel={close}>
      <Field
        label="Name"
        required
        maxLength={MAX_NAME_LENGTH}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <Checkbox label="Keep the time range" name="range" defaultChecked />
    </Form>
  );
}
