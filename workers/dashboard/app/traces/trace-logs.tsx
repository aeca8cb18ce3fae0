import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { StoredEvent } from "#schemas/event";
import { LevelBadge } from "../ui/badge.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { DataTable } from "../ui/table.tsx";
import { failureOf, formatOffset, textIn } from "./fields.ts";
import { eventLink, issueLink, spanLink } from "./links.ts";
import type { Tree } from "./waterfall/tree.ts";

const PAGE_LOGS = 200;

interface Props {
  tree: Tree;
  logs: StoredEvent[];
}

export function TraceLogs({ tree, logs }: Props) {
  const [shown, setShown] = useState(PAGE_LOGS);
  const spanOf = (log: StoredEvent) => tree.byKey.get(textIn(log, "spanId") ?? "");
  return (
    <>
      <DataTable
        label="Logs of the trace"
        rows={logs.slice(0, shown)}
        rowId={({ id }) => id}
        empty="No log has this trace's id. Add traceId to your log lines to see them here."
        columns={[
          {
            id: "time",
            header: "At",
            numeric: true,
            cell: (log) => formatOffset(log.timestamp + (spanOf(log)?.shift ?? 0) - tree.start),
          },
          { id: "level", header: "Level", cell: (log) => <LevelBadge level={log.level} /> },
          { id: "service", header: "Service", wideOnly: true, cell: (log) => textIn(log, "service") },
          { id: "message", header: "Message", grow: true, cell: (log) => <LogLine log={log} /> },
          {
            id: "span",
            header: "Span",
            wideOnly: true,
            cell(log) {
              const span = spanOf(log);
              return (
                span && (
                  <Link {...spanLink(span.key)} className="traces-log-span clip">
                    {span.name}
                  </Link>
                )
              );
            },
          },
        ]}
      />
      <ShowMore
        list={{
          hasNextPage: logs.length > shown,
          isFetchingNextPage: false,
          fetchNextPage: () => setShown(shown + PAGE_LOGS),
        }}
      />
    </>
  );
}

export function LogLine({ log }: { log: StoredEvent }) {
  const issueId = textIn(log, "issueId");
  return (
    <div className="traces-name">
      <Link {...eventLink(log)} className="plain-link mono clip">
        {textIn(log, "message") ?? failureOf(log) ?? textIn(log, "name") ?? log.id}
      </Link>
      {issueId && <Link {...issueLink(issueId)}>Issue</Link>}
    </div>
  );
}
