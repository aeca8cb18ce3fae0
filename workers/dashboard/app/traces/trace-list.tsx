import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import type { FoundTraces, TraceSearch, TraceSummary } from "#schemas/query-trace";
import { call } from "../api/client.ts";
import { usePlace } from "../api/hooks.ts";
import { formatCount, formatDuration } from "../format/numbers.ts";
import type { Range } from "../range/range.ts";
import { StartLink } from "../start/start-link.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Empty } from "../ui/empty.tsx";
import { Meter } from "../ui/meter.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Loaded } from "../ui/status.tsx";
import { DataTable } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { traceLink } from "./links.ts";

const PATH = "/v1/query/traces";
const PAGE_TRACES = 30;

interface Props {
  search: string;
  range: Range;
  order: TraceSearch["order"];
}

export function TraceList({ search, range, order }: Props) {
  const place = usePlace();
  const body: TraceSearch = { timeframe: range, search, order, limit: PAGE_TRACES };
  const traces = useInfiniteQuery({
    queryKey: [PATH, place, body],
    initialPageParam: "",
    queryFn: ({ pageParam, signal }) =>
      call<FoundTraces>("POST", PATH, { body: { ...body, cursor: pageParam || null }, place, signal }),
    getNextPageParam: (page) => page.cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
  });

  return (
    <Card flush busy={traces.isPlaceholderData}>
      <Loaded query={traces}>
        {(items) =>
          items.length > 0 ? <TraceTable traces={items} /> : <NoTraces isSearch={search !== ""} />
        }
      </Loaded>
      <ShowMore list={traces} />
    </Card>
  );
}

function TraceTable({ traces }: { traces: TraceSummary[] }) {
  const navigate = useNavigate();
  const longest = Math.max(...traces.map(({ duration }) => duration ?? 0)) || 1;
  return (
    <DataTable
      label="Traces"
      rows={traces}
      rowId={({ traceId }) => traceId}
      onRowClick={({ traceId, timestamp }) => navigate(traceLink(traceId, { at: timestamp }))}
      columns={[
        {
          id: "time",
          header: "Started",
          wideOnly: true,
          cell: ({ timestamp }) => <Time time={timestamp} unit="second" />,
        },
        {
          id: "name",
          header: "Trace",
          grow: true,
          cell: ({ traceId, timestamp, name, path, service, errors, services }) => (
            <div className="traces-name">
              <Link {...traceLink(traceId, { at: timestamp })} className="plain-link clip">
                <strong>{name ?? traceId}</strong> {path}
              </Link>
              {errors > 0 && <Badge tone="danger">{formatCount(errors)} failed</Badge>}
              <span className="muted clip">{[...new Set([service ?? [], services].flat())].join(" · ")}</span>
            </div>
          ),
        },
        {
          id: "spans",
          header: "Spans",
          numeric: true,
          wideOnly: true,
          cell: ({ spans }) => formatCount(spans),
        },
        {
          id: "duration",
          header: "Duration",
          numeric: true,
          cell: ({ duration }) => (duration === null ? "–" : formatDuration(duration)),
        },
        {
          id: "share",
          header: "Against the longest",
          hideHeader: true,
          wideOnly: true,
          cell: ({ duration }) => <Meter value={(duration ?? 0) / longest} label="Against the longest" />,
        },
      ]}
    />
  );
}

function NoTraces({ isSearch }: { isSearch: boolean }) {
  if (isSearch)
    return (
      <Empty title="No trace matches">
        One span or log must match all of the search. Try a longer range.
      </Empty>
    );
  return (
    <Empty title="No traces in this range" action={<StartLink />}>
      Choose a longer range, or send spans from an OpenTelemetry or Sentry SDK.
    </Empty>
  );
}
