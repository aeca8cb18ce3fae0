import { type ReactNode, useState } from "react";
import type { CopyDestination, CopyReceipt } from "#schemas/copies";
import type { ChangeResult } from "#schemas/inbound";
import { MAX_COPY_BODY_BYTES, MAX_INBOUND_CHANGES } from "#schemas/limits";
import { useCall, useGet } from "../../api/hooks.ts";
import { reread } from "../../api/query-client.ts";
import { formatBytes, formatCount, plural } from "../../format/numbers.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/card.tsx";
import { Facts } from "../../ui/facts.tsx";
import { Field } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { RowsTable } from "../../ui/list-table.tsx";
import { Page } from "../../ui/page.tsx";
import { checkSize, readJsonFile } from "../../ui/read-json.ts";
import { Loaded, Notice } from "../../ui/status.tsx";

const TONES = { applied: "success", repeated: "none", outdated: "warning", refused: "danger" } as const;

export function CopyIn() {
  const destination = useGet<CopyDestination>("/v1/copies/destination");
  return (
    <Page
      title="Copy in"
      about="Take in what another system has kept. Sending the same file again changes nothing."
    >
      <Card title="Events" about="They keep their ids, and pass no scrubbing, rule or quota.">
        <Events />
      </Card>
      <Card title="Changes to configuration" about="Of the changes to one thing, the latest stands.">
        <Changes />
      </Card>
      <Card title="This destination" about="As it is known to an install that moves here.">
        <Loaded query={destination}>
          {({ install, environment, retentionDays, isMovingOut }) => (
            <Facts
              facts={{
                Install: <code>{install}</code>,
                Environment: <code>{environment}</code>,
                Retention: plural(retentionDays, "day"),
                "Takes a move": isMovingOut ? "No, since it is itself moving to another install" : "Yes",
              }}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Events() {
  const send = useCall();
  async function copy(file: File) {
    checkSize(file, MAX_COPY_BODY_BYTES);
    const { stored, known, expired } = await send<CopyReceipt>("POST", "/v1/copies", file);
    return (
      <Notice tone={expired > 0 ? "warning" : "success"}>
        Stored {plural(stored, "event")}. Here before: {formatCount(known)}. Past retention:{" "}
        {formatCount(expired)}.
      </Notice>
    );
  }
  return (
    <FileForm
      label="File of events"
      hint={`Up to ${formatBytes(MAX_COPY_BODY_BYTES)} of NDJSON, plain or gzipped, with each event as a Headland's query gives it.`}
      submit="Copy the events"
      take={copy}
    />
  );
}

function Changes() {
  const send = useCall();
  async function apply(file: File) {
    const { results } = await send<{ results: ChangeResult[] }>(
      "POST",
      "/v1/changes",
      await readJsonFile(file),
    );
    return (
      <RowsTable
        label="Outcomes"
        rows={results.map((result, index) => ({ ...result, place: index + 1 }))}
        rowId={({ place }) => String(place)}
        empty="The file has no changes."
        columns={{
          Change: ({ id, place }) => <span className="mono">{id ?? `number ${place}`}</span>,
          Outcome: ({ status }) => <Badge tone={TONES[status]}>{status}</Badge>,
          Cause: { grow: true, cell: ({ detail }) => <div className="wraps">{detail}</div> },
        }}
      />
    );
  }
  return (
    <FileForm
      label="File of changes"
      hint={`JSON, as {"changes": [...]}, with up to ${MAX_INBOUND_CHANGES} that each have an id, a type, a timestamp and data.`}
      submit="Apply the changes"
      take={apply}
    />
  );
}

interface FileFormProps {
  label: string;
  hint: string;
  submit: string;
  /** Sends the file, and says what came of it. */
  take(file: File): Promise<ReactNode>;
}

function FileForm({ submit, take, ...field }: FileFormProps) {
  const [file, setFile] = useState<File>();
  const [outcome, setOutcome] = useState<ReactNode>();
  async function action() {
    setOutcome(undefined);
    setOutcome(file && (await take(file)));
    await reread("/v1");
  }
  return (
    <Form submit={submit} action={action}>
      <Field {...field} type="file" required onChange={({ target }) => setFile(target.files?.[0])} />
      {outcome}
    </Form>
  );
}
