import type { MetricQuery } from "#schemas/metric-query";
import type { Query } from "#schemas/query";
import { METRIC_OPERATORS } from "#schemas/query-operators";
import { byTheMinute, forDisplay, withHeatmap } from "../query/display.ts";
import type { MetricQuestion } from "../query/question.ts";
import { uses } from "./read-question.ts";
import type { View } from "./view.ts";

export function eventsQuery({ range, search, parameters: { order, direction } }: View): Query {
  const list = { timeframe: range, search, view: "events" } as const;
  if (direction === "asc") return { ...list, orderBy: { value: order ?? "timestamp", order: direction } };
  return { ...list, orderBy: order ? { value: order } : undefined };
}

/** What the chart asks, with the heatmap that its display may add. */
export function chartQuestion({ question, display }: View) {
  return display === "heatmap" ? withHeatmap(question) : question;
}

export function chartQuery(view: View): Query {
  return forDisplay(
    { ...chartQuestion(view), timeframe: view.range, resolution: view.resolution },
    view.display,
  );
}

/** Undefined until a metric is chosen. */
export function metricQuestion({ asked }: View): MetricQuestion | undefined {
  if (!uses(asked, METRIC_OPERATORS)) return undefined;
  const calculations = (asked.calculations ?? []).flatMap(({ key, ...rest }) =>
    key ? { ...rest, key } : [],
  );
  return calculations.length > 0 ? { ...asked, calculations } : undefined;
}

export function metricQuery(view: View): MetricQuery | undefined {
  const question = metricQuestion(view);
  const query = question && forDisplay({ ...question, timeframe: view.range }, view.display);
  return query && metricSource(view) === "metrics" ? byTheMinute(query) : query;
}

export const metricSource = ({ parameters }: View) => (parameters.source === "trends" ? "trends" : "metrics");
