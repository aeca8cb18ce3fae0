import type { MetricQuery } from "#schemas/metric-query";
import type { Query } from "#schemas/query";
import { METRICS_PATH, QUERY_PATH, useCalculations } from "../api/queries.ts";
import { Loaded } from "../ui/status.tsx";
import { byTheMinute, forDisplay, withHeatmap } from "./display.ts";
import { type Presentation, ResultView } from "./result-view.tsx";
import { useExact } from "./sampling.tsx";
import { useAnswered } from "./use-answered.ts";

interface Props extends Presentation {
  query: Query | MetricQuery;
  path?: string;
  refetchInterval?: number | false;
}

/** Asks a query and draws its result. */
export function QueryResult({ query, path = QUERY_PATH, refetchInterval, display, ...presentation }: Props) {
  const resolution = useExact();
  const isMetric = path !== QUERY_PATH;
  const drawn = forDisplay(display === "heatmap" && !isMetric ? withHeatmap(query) : query, display);
  const exact = resolution && !isMetric ? { ...drawn, resolution } : drawn;
  const asked = path === METRICS_PATH ? byTheMinute(exact) : exact;
  const read = useCalculations(asked, { path, refetchInterval });
  const answered = useAnswered({ query: asked, display }, read);

  return (
    <Loaded query={read}>
      {(result) => (
        <div aria-busy={read.isPlaceholderData}>
          <ResultView {...presentation} {...answered} result={result} isMetric={isMetric} />
        </div>
      )}
    </Loaded>
  );
}
