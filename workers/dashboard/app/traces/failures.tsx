import { Link } from "@tanstack/react-router";
import type { StoredEvent } from "#schemas/event";
import { Notice } from "../ui/status.tsx";
import { failureOf } from "./fields.ts";
import { issueLink, spanLink } from "./links.ts";
import { byIssue, firstFailure } from "./waterfall/reading.ts";
import type { Tree } from "./waterfall/tree.ts";

interface Props {
  tree: Tree;
  logs: StoredEvent[];
}

/** Where a trace went wrong, with the way to the issue that is nearest to that place. */
export function Failures({ tree, logs }: Props) {
  const span = firstFailure(tree);
  const nearest = span ? [span.event, ...span.logs] : [];
  const [issueId, thrown] = byIssue([...nearest, ...logs, ...tree.spans.map(({ event }) => event)])[0] ?? [];
  const event = thrown ?? span?.event;
  if (!event) return null;

  const links = (
    <span className="traces-failure-links">
      {span && <Link {...spanLink(span.key)}>Show the span</Link>}
      {issueId && <Link {...issueLink(issueId)}>Open the issue</Link>}
    </span>
  );
  return (
    <Notice tone="danger" action={links}>
      <span className="traces-failure">
        {span && <strong>Failed in {[span.service, span.name].filter(Boolean).join(" › ")}. </strong>}
        {failureOf(event)}
      </span>
    </Notice>
  );
}
