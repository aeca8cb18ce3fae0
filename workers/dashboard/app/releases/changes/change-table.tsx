import { Link } from "@tanstack/react-router";
import type { ChangePoints } from "#schemas/change-points";
import type { Query } from "#schemas/query";
import { HOUR, MINUTE } from "#schemas/time";
import { groupName } from "../../charts/series.ts";
import { formatDuration, formatNumber, formatPercent } from "../../format/numbers.ts";
import { formatOfResult } from "../../query/display.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { bothOf, numbersOf } from "../../query/question.ts";
import { around, searchFor } from "../../traces/links.ts";
import { DataTable } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { ReleaseLink } from "../verdict.tsx";

/** A release further from a change than this, and than two buckets, is not offered as its cause. */
const NEAR_MS = 15 * MINUTE;

export function ChangeTable({
  points: { series, intervalMs },
  query,
}: {
  points: ChangePoints;
  query: Query;
}) {
  const { groupBys = [] } = query;
  const nearMs = Math.max(NEAR_MS, 2 * intervalMs);
  const isNamed = groupBys.length === 0 || numbersOf(query).length > 1;
  const rows = series.flatMap(({ name, group, changes }) => {
    const title = [groupBys.length > 0 && groupName(group, groupBys), isNamed && name]
      .filter(Boolean)
      .join(" ");
    const format = formatOfResult(query, name) ?? formatNumber;
    return changes.map((change) => ({ title, group, format, ...change }));
  });
  return (
    <DataTable
      label="Change points"
      rows={rows}
      rowId={({ title, time }) => `${time} ${title}`}
      initialSort={{ id: "time", desc: true }}
      empty="Nothing changed by more than noise in this range."
      columns={[
        {
          id: "time",
          header: "When",
          sortBy: ({ time }) => time,
          cell: ({ group, time }) => (
            <Link
              {...exploreLink(
                { ...query, search: bothOf(searchFor(group), query.search), timeframe: around(time, HOUR) },
                { display: "line" },
              )}
            >
              <Time time={time} />
            </Link>
          ),
        },
        { id: "series", header: "In", sortBy: ({ title }) => title, cell: ({ title }) => title },
        { id: "before", header: "Before", numeric: true, cell: ({ before, format }) => format(before) },
        { id: "after", header: "After", numeric: true, cell: ({ after, format }) => format(after) },
        {
          id: "change",
          header: "Change",
          numeric: true,
          wideOnly: true,
          sortBy: ({ before, after }) => after / before,
          cell: ({ before, after }) => sayRatio(after / before),
        },
        {
          id: "chance",
          header: "By chance",
          numeric: true,
          wideOnly: true,
          sortBy: ({ pValue }) => pValue,
          cell: ({ pValue }) => formatPercent(pValue),
        },
        {
          id: "release",
          header: "Its release",
          cell: ({ release }) =>
            release && Math.abs(release.offsetMs) <= nearMs ? (
              <>
                <ReleaseLink release={release} />{" "}
                <small>
                  {formatDuration(Math.abs(release.offsetMs))} {release.offsetMs < 0 ? "later" : "earlier"}
                </small>
              </>
            ) : (
              <span className="muted">None near that time</span>
            ),
        },
      ]}
    />
  );
}

function sayRatio(ratio: number): string {
  if (!Number.isFinite(ratio)) return "–";
  return ratio >= 2
    ? `×${formatNumber(ratio)}`
    : `${ratio < 1 ? "−" : "+"}${formatPercent(Math.abs(ratio - 1))}`;
}
