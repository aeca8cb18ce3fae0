import "./traces.css";
import { Link, useParams } from "@tanstack/react-router";
import { useMemo } from "react";
import type { Trace } from "#schemas/query-trace";
import { HOUR } from "#schemas/time";
import { hasStatus } from "../api/client.ts";
import { formatCount, formatDuration, plural } from "../format/numbers.ts";
import { exploreLink } from "../query/explore-link.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Empty } from "../ui/empty.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { ParameterTabs, useTab } from "../ui/tabs.tsx";
import { Time } from "../ui/time.tsx";
import { Failures } from "./failures.tsx";
import { around, searchFor } from "./links.ts";
import { TraceLogs } from "./trace-logs.tsx";
import { useTrace } from "./use-trace.ts";
import { toTree } from "./waterfall/tree.ts";
import { Waterfall } from "./waterfall/waterfall.tsx";

const parent = <Link to="/traces">Traces</Link>;

export function TracePage() {
  const { traceId } = useParams({ from: "/app/traces/$traceId" });
  const { whole, shown } = useTrace(traceId);
  const unsearched = whole.data ? null : whole.error;
  if (shown) return <LoadedTrace key={traceId} traceId={traceId} trace={shown} unsearched={unsearched} />;
  return (
    <Page title="Trace" parent={parent}>
      {hasStatus(whole.error, 404) ? (
        <Empty title="This trace is not stored">
          Nothing has the id <code>{traceId}</code>. It may be in another environment, sampled out, or past
          retention.
        </Empty>
      ) : (
        <Loaded query={whole}>{() => null}</Loaded>
      )}
    </Page>
  );
}

interface Props {
  traceId: string;
  trace: Trace;
  /** Why only a part of the time that is retained was looked through. */
  unsearched: Error | null;
}

function LoadedTrace({ traceId, trace, unsearched }: Props) {
  const tree = useMemo(() => toTree(trace), [trace]);
  const tabs = {
    spans: `Spans (${formatCount(tree.spans.length)})`,
    logs: `Logs (${formatCount(trace.logs.length)})`,
  };
  const tab = useTab("tab", tabs);
  const root = tree.roots.find(({ flaw }) => !flaw) ?? tree.roots[0];
  const failed = tree.spans.filter((span) => span.failed).length;
  const storedId = (root?.event ?? trace.logs[0])?.traceId;
  const inExplore = exploreLink({
    search: searchFor({ traceId: storedId }),
    timeframe: around(tree.start, tree.duration + HOUR),
  });

  return (
    <Page
      title={root ? [root.name, root.event.path].join(" ").trim() : "Trace"}
      parent={parent}
      status={failed > 0 && <Badge tone="danger">{plural(failed, "failed span")}</Badge>}
      about={
        <>
          <Time time={tree.start} unit="ms" /> · {root && `${formatDuration(tree.duration)} · `}
          <code>{traceId}</code>
        </>
      }
      actions={
        <>
          <CopyButton label="Copy id" text={traceId} />
          <Link {...inExplore} className="button small">
            Open in Explore
          </Link>
        </>
      }
    >
      {trace.truncated && (
        <Notice tone="warning">
          This trace is too large to show whole. Its later events are in Explore.
        </Notice>
      )}
      {unsearched && (
        <Notice tone="warning">
          This is the trace within an hour of the event that led here. The search for more of it failed:{" "}
          {unsearched.message}
        </Notice>
      )}
      <Failures tree={tree} logs={trace.logs} />
      {root ? (
        <ParameterTabs label="Trace" name="tab" tabs={tabs} />
      ) : (
        <Notice tone="info">Only logs of this trace were stored, and no spans.</Notice>
      )}
      {root && tab === "spans" ? (
        <Waterfall tree={tree} />
      ) : (
        <Card flush>
          <TraceLogs tree={tree} logs={trace.logs} />
        </Card>
      )}
    </Page>
  );
}
