import "../alerts.css";
import { useState } from "react";
import type { NewAlert } from "#schemas/alert";
import { AnyQueryBuilder } from "../../query/builder/any-query-builder.tsx";
import { Card } from "../../ui/card.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, Field, TextArea } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Failure } from "../../ui/status.tsx";
import { ChannelChoices } from "../channels/channel-choices.tsx";
import { ChannelForm } from "../channels/channel-form.tsx";
import { useChannels } from "../data.ts";
import { ConditionFields } from "./condition-fields.tsx";
import { settled } from "./draft.ts";
import { Preview } from "./preview.tsx";
import { TimingFields } from "./timing-fields.tsx";

/** Where the builder looks for fields and values to suggest. */
const RECENT = { from: "-24h", to: "now" };

interface Props {
  initial: NewAlert;
  submit: string;
  save(alert: NewAlert): Promise<unknown>;
  cancel(): void;
}

export function AlertEditor({ initial, submit, save, cancel }: Props) {
  const [draft, setDraft] = useState(() => settled(initial));
  const [isAddingChannel, setIsAddingChannel] = useState(false);
  const { data: channels, error, refetch } = useChannels();
  const change = (changes: Partial<NewAlert>) => setDraft((now) => settled({ ...now, ...changes }));
  const closeDialog = () => setIsAddingChannel(false);
  // A channel that has been deleted has no box to untick.
  const told = draft.channels.filter((id) => channels?.some((channel) => channel.id === id) ?? true);

  return (
    <div className="alerts-editor">
      <Preview draft={draft} />
      <Form submit={submit} action={() => save({ ...draft, channels: told })} cancel={cancel}>
        <Card title="Query">
          <AnyQueryBuilder
            value={draft.query}
            onChange={(query) => change({ query })}
            range={RECENT}
            omit={["interval", "compare"]}
          />
        </Card>
        <Card title="Condition">
          <ConditionFields draft={draft} onChange={change} />
        </Card>
        <Card title="Timing">
          <TimingFields draft={draft} onChange={change} />
        </Card>
        <Card title="Notification">
          <Field
            label="Name"
            required
            placeholder="Checkout is failing"
            value={draft.name}
            onChange={({ target }) => change({ name: target.value })}
          />
          <TextArea
            label="Note"
            hint="Goes with each notification: what to do, say."
            rows={2}
            value={draft.description ?? ""}
            onChange={({ target }) => change({ description: target.value || null })}
          />
          <Failure error={error} retry={refetch} />
          <ChannelChoices
            legend="Tell"
            channels={channels ?? []}
            value={told}
            onChange={(ids) => change({ channels: ids })}
          />
          <div className="cluster">
            <button type="button" className="button small" onClick={() => setIsAddingChannel(true)}>
              New channel
            </button>
            {told.length === 0 && <small>With no channel, only those that hear every alert are told.</small>}
          </div>
          <Checkbox
            label="Enabled"
            checked={draft.enabled}
            onChange={({ target }) => change({ enabled: target.checked })}
          />
        </Card>
      </Form>
      {isAddingChannel && (
        <Dialog title="New channel" onClose={closeDialog}>
          <ChannelForm
            cancel={closeDialog}
            onSaved={({ id }) => {
              change({ channels: [...told, id] });
              closeDialog();
            }}
          />
        </Dialog>
      )}
    </div>
  );
}
