import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { HOUR } from "#schemas/time";
import { formatCount, formatDuration } from "../format/numbers.ts";
import { exploreLink } from "../query/explore-link.ts";
import { FieldTable } from "../query/field-table.tsx";
import { Facts } from "../ui/facts.tsx";
import { Icon } from "../ui/icons.tsx";
import { Notice } from "../ui/status.tsx";
import { asText, failureOf, formatOffset, inline, objectsIn } from "./fields.ts";
import { around, eventLink, issueLink, searchFor, traceLink } from "./links.ts";
import { LogLine } from "./trace-logs.tsx";
import { byIssue, selfTime } from "./waterfall/reading.ts";
import type { Span } from "./waterfall/tree.ts";

const LISTED = 50;

const NO_REASON = "It failed, and gave no reason.";
const FLAWS = {
  "missing-parent": "Its parent is not stored: it was sampled out, has not ended, or was sent elsewhere.",
  cycle: "Its parents lead back to itself, so it is drawn at the top.",
};

interface Props {
  span: Span;
  onZoom(): void;
  onClose(): void;
}

export function SpanDetail({ span, onZoom, onClose }: Props) {
  const { event, logs } = span;
  const issues = byIssue([event, ...logs]);
  const alike = exploreLink(
    {
      search: searchFor({ service: event.service, name: event.name }),
      timeframe: around(event.timestamp, HOUR / 2),
      calculations: [{ operator: "heatmap", key: "duration" }],
    },
    { display: "heatmap" },
  );
  const since = (time: unknown) => typeof time === "number" && formatOffset(time - event.timestamp);

  return (
    <aside className="panel stack span-detail" aria-label="Span">
      <header>
        <h2>{span.name}</h2>
        <button
          type="button"
          className="button quiet square small"
          aria-label="Close the span"
          onClick={onClose}
        >
          <Icon name="close" />
        </button>
      </header>
      {issues.map(([issueId, thrown]) => (
        <Notice key={issueId} tone="danger" action={<Link {...issueLink(issueId)}>Open the issue</Link>}>
          {failureOf(thrown) ?? NO_REASON}
        </Notice>
      ))}
      {span.failed && issues.length === 0 && <Notice tone="danger">{failureOf(event) ?? NO_REASON}</Notice>}
      {span.flaw && <Notice tone="warning">{FLAWS[span.flaw]}</Notice>}
      {span.shift !== 0 && (
        <Notice tone="info">
          Its service's clock differs from its caller's, so it is drawn at {formatOffset(span.shift)} from its
          own time.
        </Notice>
      )}
      <Facts
        facts={{
          Service: span.service || undefined,
          Starts: formatOffset(span.start),
          Duration: formatDuration(span.duration),
          "Own time": span.children.length > 0 ? formatDuration(selfTime(span)) : undefined,
        }}
      />
      <div className="cluster">
        <button type="button" className="button small" onClick={onZoom}>
          Zoom to span
        </button>
        <Link {...alike} className="button small">
          Compare with others
        </Link>
        <Link {...eventLink(event)} className="button small">
          Open in Explore
        </Link>
      </div>
      <Listing title="Logs" items={logs}>
        {(log) => [since(log.timestamp), <LogLine key={log.id} log={log} />]}
      </Listing>
      <Listing title="Events" items={objectsIn(event, "span.events")}>
        {({ timestamp, name, attributes }) => [since(timestamp), `${asText(name)} ${inline(attributes)}`]}
      </Listing>
      <Listing title="Links" items={objectsIn(event, "span.links").filter(({ traceId }) => traceId)}>
        {({ traceId, spanId }) => [
          "Trace",
          <Link key="link" {...traceLink(asText(traceId), { span: asText(spanId) })} className="mono">
            {asText(traceId)}
          </Link>,
        ]}
      </Listing>
      <section>
        <h3>Fields</h3>
        <FieldTable event={event} />
      </section>
    </aside>
  );
}

interface ListingProps<Item> {
  title: string;
  items: Item[];
  children(item: Item): [label: ReactNode, content: ReactNode];
}

function Listing<Item>({ title, items, children }: ListingProps<Item>) {
  if (items.length === 0) return null;
  return (
    <section>
      <h3>
        {title} {items.length > LISTED && `(the first ${LISTED} of ${formatCount(items.length)})`}
      </h3>
      <ul className="span-listing">
        {[...items.slice(0, LISTED).map(children).entries()].map(([place, [label, content]]) => (
          <li key={place}>
            <span className="muted numeric">{label}</span>
            <div>{content}</div>
          </li>
        ))}
      </ul>
    </section>
  );
}
