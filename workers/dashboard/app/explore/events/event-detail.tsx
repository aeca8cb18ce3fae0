import { Link, useRouter } from "@tanstack/react-router";
import type { StoredEvent } from "#schemas/event";
import { FieldAction, FieldTable } from "../../query/field-table.tsx";
import { between, resolve } from "../../range/range.ts";
import { traceLink } from "../../traces/links.ts";
import { CopyButton } from "../../ui/copy.tsx";
import { Icon } from "../../ui/icons.tsx";
import { tabParameter, type View } from "../view.ts";
import { columnsOf } from "./columns.ts";
import { Surroundings, scopesOf } from "./surroundings.tsx";

export function EventDetail({ event, view }: { event: StoredEvent; view: View }) {
  const router = useRouter();
  const columns = columnsOf(view);

  // With its range fixed, the link still finds the event next week.
  const { from, to } = resolve(view.range) ?? { from: event.timestamp, to: event.timestamp };
  const range = between(Math.min(from, event.timestamp), Math.max(to, event.timestamp + 1));
  const tab = tabParameter("events", view.parameters.query);
  const { href } = router.buildLocation({ to: "/explore", search: { ...view.parameters, ...range, tab } });

  const actions = (name: string) => (
    <>
      <FieldAction icon="pulse" label={`Group by ${name}`} onClick={() => view.groupBy(name)} />
      <FieldAction
        icon="columns"
        label={`${columns.names.includes(name) ? "Hide" : "Show"} ${name} as a column`}
        onClick={() => columns.toggle(name)}
      />
    </>
  );

  return (
    <div className="event-detail">
      <div className="cluster">
        <TraceLink event={event} className="button small" />
        {event.issueId !== undefined && (
          <Link to="/issues/$issueId" params={{ issueId: String(event.issueId) }} className="button small">
            <Icon name="bug" />
            Open the issue
          </Link>
        )}
        <button
          type="button"
          className="button small"
          onClick={() => view.change({ around: scopesOf(event)[0] }, { replace: true })}
        >
          Surrounding lines
        </button>
        <CopyButton label="Copy as JSON" text={JSON.stringify(event, null, 2)} />
        <CopyButton label="Copy a link" text={location.origin + href} />
      </div>
      <FieldTable event={event} onFilter={view.narrow} actions={actions} />
      {view.parameters.around && <Surroundings event={event} view={view} />}
    </div>
  );
}

export function TraceLink({
  event: { traceId, spanId, timestamp },
  className,
}: {
  event: StoredEvent;
  className: string;
}) {
  if (traceId === undefined) return null;
  return (
    <Link {...traceLink(String(traceId), { span: spanId?.toString(), at: timestamp })} className={className}>
      <Icon name="trace" />
      Open the trace
    </Link>
  );
}
