import { Link } from "@tanstack/react-router";
import type { CalculationsResult } from "#schemas/query";
import { CACHE_HITS } from "#schemas/searches";
import { useCalculations } from "../../api/queries.ts";
import { toSeries } from "../../charts/series.ts";
import { TimeChart } from "../../charts/time-chart.tsx";
import { formatCount, formatDuration, formatPercent } from "../../format/numbers.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { Sampling, useExact } from "../../query/sampling.tsx";
import type { Range } from "../../range/range.ts";
import { RangePicker } from "../../range/range-picker.tsx";
import { useRange } from "../../range/use-range.ts";
import { Card } from "../../ui/card.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Stat, Stats } from "../../ui/stat.tsx";
import { Loaded } from "../../ui/status.tsx";
import type { ZoneProps } from "../zones.ts";
import { MissReasons, ServedFrom, TopUrls } from "./breakdowns.tsx";
import { COUNTS, hitRatioOf, numberIn, requestsOf } from "./requests.ts";
import { Warnings } from "./warnings.tsx";

/** Each `cache.status`, from the bottom of a bar up, and its colour. */
const OUTCOMES = {
  hit: "success",
  stale: "series-1",
  collapsed: "level-info",
  revalidated: "level-debug",
  expired: "level-trace",
  miss: "level-warn",
  bypass: "level-none",
  error: "level-error",
};

export function Traffic({ zone }: ZoneProps) {
  const [range, setRange] = useRange("-24h");
  const selection = { timeframe: range, search: requestsOf(zone), resolution: useExact() };
  const traffic = useCalculations({
    ...selection,
    interval: "auto",
    calculations: [
      ...COUNTS,
      ...Object.keys(OUTCOMES).map((alias) => ({
        operator: "count" as const,
        alias,
        search: `cache.status:${alias}`,
      })),
      { operator: "p95", key: "duration", alias: "hitMs", search: CACHE_HITS },
      { operator: "p95", key: "origin.duration", alias: "originMs" },
    ],
  });

  return (
    <>
      <Warnings zone={zone} />
      <div className="spread">
        <span>
          <Link {...exploreLink(selection)}>Open these requests in Explore</Link>{" "}
          <small>
            <Sampling of={traffic.data} />
          </small>
        </span>
        <RangePicker range={range} onChange={setRange} />
      </div>
      <Loaded query={traffic}>
        {(result) =>
          numberIn(result.rows[0], "requests") === 0 ? (
            <Card>
              <Empty
                title="No requests in this time"
                action={<Snippet text={`curl -i EDGE_ADDRESS/ -H "Host: ${zone.hosts[0]}"`} />}
              >
                Point the zone's hosts at the edge, or try one request. On one machine the edge has a port of
                its own, 8788 by default.
              </Empty>
            </Card>
          ) : (
            <>
              <Totals result={result} onZoom={setRange} />
              <div className="columns">
                <MissReasons zone={zone} range={range} />
                <TopUrls zone={zone} range={range} />
                <ServedFrom zone={zone} range={range} by="region" />
                <ServedFrom zone={zone} range={range} by="cache.tier" />
              </div>
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Totals({ result, onZoom }: { result: CalculationsResult; onZoom(range: Range): void }) {
  const [total] = result.rows;
  const duration = (name: string) => (total?.[name] === null ? "–" : formatDuration(numberIn(total, name)));
  const seen = Object.entries(OUTCOMES).filter(([name]) => numberIn(total, name) > 0);
  const { series, ...axis } = toSeries(result, { names: seen.map(([name]) => name) });
  const points = new Map(result.series.map((point) => [point.time, point]));
  const ratios = axis.times.map((time) => hitRatioOf(points.get(time)) ?? null);
  const errors = numberIn(total, "error");

  return (
    <>
      <Stats>
        <Stat
          label="Hit ratio"
          value={formatPercent(hitRatioOf(total) ?? 0)}
          hint="hit, stale or collapsed"
        />
        <Stat label="Requests" value={formatCount(numberIn(total, "requests"))} />
        <Stat label="A hit takes" value={duration("hitMs")} hint="p95" />
        <Stat label="The origin takes" value={duration("originMs")} hint="p95" />
        <Stat label="Edge errors" value={formatCount(errors)} tone={errors > 0 ? "danger" : undefined} />
      </Stats>
      <div className="columns">
        <Card title="Requests by outcome">
          <TimeChart
            label="Requests by outcome"
            kind="bar"
            {...axis}
            series={series.map((each, index) => ({ ...each, color: seen[index]?.[1] }))}
            onZoom={onZoom}
          />
        </Card>
        <Card title="Hit ratio">
          <TimeChart
            label="Hit ratio"
            kind="line"
            {...axis}
            series={[{ name: "Hit ratio", values: ratios, color: "success" }]}
            format={formatPercent}
            max={1}
            onZoom={onZoom}
          />
        </Card>
      </div>
    </>
  );
}
