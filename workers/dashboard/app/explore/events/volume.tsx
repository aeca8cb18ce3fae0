import type { ReactNode } from "react";
import { parseSearch } from "#lib/query/text/parse";
import { LEVELS } from "#schemas/event";
import type { CalculationsResult } from "#schemas/query";
import { useCalculations } from "../../api/queries.ts";
import { numberOf, toSeries } from "../../charts/series.ts";
import { TimeChart } from "../../charts/time-chart.tsx";
import { useReleaseMarkers } from "../../charts/use-release-markers.ts";
import { formatCount, plural } from "../../format/numbers.ts";
import { Sampling } from "../../query/sampling.tsx";
import { Card } from "../../ui/card.tsx";
import { Loading, Notice } from "../../ui/status.tsx";
import type { View } from "../view.ts";

const NO_LEVEL = "no level";

/** From the axis up: the gravest levels stand on it, where their heights are easiest to compare. */
const STACKING: string[] = [...LEVELS.toReversed(), NO_LEVEL];

export function useVolume({ range, search, resolution }: View) {
  return useCalculations(
    { timeframe: range, search, groupBys: ["level"], interval: "auto", resolution },
    { enabled: parseSearch(search).ok },
  );
}

interface Props {
  view: View;
  read: ReturnType<typeof useVolume>;
  status: ReactNode;
}

/** How many events there are over time, by level. */
export function Volume({ view, read: { data, isLoading, isPlaceholderData }, status }: Props) {
  const markers = useReleaseMarkers(view.range);
  if (!data)
    return (
      isLoading && (
        <div className="panel volume-waiting">
          <Loading />
        </div>
      )
    );

  const { sampleInterval } = data.statistics;
  const totals = data.rows.map((row) => numberOf(row, "count") ?? 0);
  const total = totals.reduce((sum, count) => sum + count, 0);
  const { series, ...buckets } = toSeries(data, { groupBys: ["level"] });
  const stacked = series
    .map((each, row) => ({ ...each, note: formatCount(totals[row] ?? 0) }))
    .sort((a, b) => STACKING.indexOf(a.name) - STACKING.indexOf(b.name));
  const countExactly = (
    <button type="button" className="link" onClick={() => view.change({ resolution: "exact" })}>
      Count exactly
    </button>
  );

  return (
    <Card
      className="volume"
      title={`${sampleInterval > 1 ? "About " : ""}${plural(total, "event")}`}
      about={
        view.resolution === "exact" ? <Sampling of={data} /> : <span className="wide-only">Drag to zoom</span>
      }
      actions={status}
      busy={isPlaceholderData}
    >
      {sampleInterval > 1 && (
        <Notice tone="info" action={countExactly}>
          These counts are estimated from a sample of 1 in {formatCount(sampleInterval)}
          {marginOf(data, total)}. The list leaves nothing out.
        </Notice>
      )}
      <TimeChart
        label="Events over time, by level"
        kind="bar"
        height={130}
        {...buckets}
        series={stacked}
        markers={markers}
        onZoom={view.setRange}
        legend
        onLegendClick={(name) =>
          view.narrow(
            name === NO_LEVEL
              ? { key: "level", operation: "is_null" }
              : { key: "level", operation: "eq", value: name },
          )
        }
      />
    </Card>
  );
}

/** The levels' margins are added, which can only overstate the total's: a trace's events are sampled together. */
function marginOf({ margins }: CalculationsResult, total: number): string {
  const margin = (margins?.rows ?? []).reduce((sum, { count }) => sum + (count ?? Number.NaN), 0);
  return margin > 0 ? `, and their total is within ${Math.ceil((100 * margin) / total)}%` : "";
}
