import { Link } from "@tanstack/react-router";
import type { StoredEvent } from "#schemas/event";
import type { EventsResult, Query } from "#schemas/query";
import { usePost } from "../../api/hooks.ts";
import { QUERY_PATH } from "../../api/queries.ts";
import { summarise } from "../../explore/events/summary.ts";
import { formatNumber } from "../../format/numbers.ts";
import { formatOfField } from "../../query/display.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { refreshMs } from "../../range/range.ts";
import { LevelBadge } from "../../ui/badge.tsx";
import { Loaded } from "../../ui/status.tsx";
import { type Column, DataTable } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";

export const USUAL_LIMIT = 20;

export function EventTable({ query }: { query: Query }) {
  const read = usePost<EventsResult>(
    QUERY_PATH,
    { ...query, limit: query.limit ?? USUAL_LIMIT },
    { refetchInterval: (last) => refreshMs(query.timeframe, last?.statistics.elapsedMs) },
  );
  const { value: orderedBy = "timestamp" } = query.orderBy ?? {};
  return (
    <Loaded query={read}>
      {({ events }) => (
        <DataTable
          label="Events"
          rows={events}
          rowId={({ id }) => id}
          empty="Nothing matches in this range."
          columns={[
            {
              id: "time",
              header: "Time",
              cell: ({ id, timestamp }) => (
                <Link {...exploreLink(query, { event: id })}>
                  <Time time={timestamp} unit="second" />
                </Link>
              ),
            },
            {
              id: "level",
              header: "Level",
              wideOnly: true,
              cell: ({ level }) => level && <LevelBadge level={level} />,
            },
            { id: "service", header: "Service", wideOnly: true, cell: ({ service }) => service },
            { id: "event", header: "Event", grow: true, cell: (event) => summarise(event).text },
            ...(orderedBy === "timestamp" ? [] : [columnOf(orderedBy)]),
          ]}
        />
      )}
    </Loaded>
  );
}

function columnOf(field: string): Column<StoredEvent> {
  const format = formatOfField(field) ?? formatNumber;
  const cell = ({ [field]: value }: StoredEvent) => (typeof value === "number" ? format(value) : value);
  return { id: "order", header: field, numeric: true, cell };
}
