import { Problem } from "#lib/problem";
import { type Estimate, evaluate, toResult } from "#lib/query/aggregate/estimate";
import { rankGroups } from "#lib/query/aggregate/rank";
import { runQuery } from "#lib/query/answers/query";
import { narrowed } from "#lib/query/plan/selection";
import type { Aggregated } from "#lib/query/reader";
import { MAX_POINTS } from "#schemas/limits";
import type { MetricQuery, MetricResult } from "#schemas/metric-query";
import type { CalculationsResult } from "#schemas/query";
import type { Aggregation, Selection } from "#schemas/query-plan";
import { SECOND } from "#schemas/time";
import { Groups, Tally, WHOLE } from "./groups.ts";
import { observe, type Sink } from "./observe.ts";
import { isMetric, type Lister } from "./points.ts";
import { standInFor } from "./stand-in.ts";
import { Work } from "./work.ts";

/** Feeds a sink with the observations of one metric. */
export type Source = (name: string, selection: Selection, sink: Sink, work: Work) => Promise<void>;

export const fromPoints =
  (reader: Lister): Source =>
  (name, selection, sink, work) =>
    observe(reader, narrowed(selection, isMetric(name)), sink, work);

/** Checking, planning and the form of the result are those of any query. Only the aggregation is different. */
export async function queryMetrics(
  source: Source,
  query: MetricQuery,
  now: number,
  work = new Work(),
): Promise<MetricResult> {
  const reader = {
    aggregate: (plan: Aggregation) => aggregate(source, plan, query.calculations, now, work),
    list: () => Promise.reject(new Error("A query of metrics has no events view.")),
  };
  const result = await runQuery(reader, standInFor(query), now);
  return { ...(result as CalculationsResult), warnings: [...work.warnings] };
}

async function aggregate(
  source: Source,
  plan: Aggregation,
  calculations: MetricQuery["calculations"],
  now: number,
  work: Work,
): Promise<Aggregated> {
  const readBefore = work.effort.rowsRead;
  const groups = new Groups(work);
  const given = plan.groups ?? (plan.groupBys.length === 0 ? [[]] : []);
  const fixed = given.map((key) => groups.numberOf(key));

  // Calculations of one metric under the same filters share a reading of it.
  const tallies: Tally[] = [];
  const numbered = calculations.map(({ operator, alias, ...which }, index) => ({ operator, index, which }));
  for (const alike of Map.groupBy(numbered, ({ which }) => JSON.stringify(which)).values()) {
    const operators = alike.map(({ operator }) => operator);
    const tally = new Tally(plan, operators, groups, work);
    const { key = "", condition } = plan.measures[alike[0]?.index ?? 0] ?? {};
    await source(key, condition ? narrowed(plan.selection, condition) : plan.selection, tally, work);
    tally.finish();
    for (const { index } of alike) tallies[index] = tally;
  }

  function resultsAt(group: number, bucket: number): Estimate[] {
    const seconds = secondsIn(plan, bucket, now);
    const results = calculations.map(({ operator, alias }, index): Estimate => {
      const value = tallies[index]?.cell(group, bucket).result(operator, seconds) ?? null;
      if (!Number.isNaN(value)) return { value };
      work.warnings.add(`${alias} is null where the metric's points cannot give it.`);
      return { value: null };
    });
    const resultAt = (index: number) => results[index] ?? { value: null };
    for (const formula of plan.formulas) results.push(evaluate(formula, resultAt));
    return results;
  }

  const result = (group: number, index: number) => resultsAt(group, WHOLE)[index] ?? { value: null };
  const { shown, totalGroups } = plan.groups
    ? { shown: fixed, totalGroups: fixed.length }
    : rankGroups({ size: groups.size, groups, result }, plan);
  const length = plan.buckets?.count ?? 0;
  if (shown.length * length > MAX_POINTS) {
    throw new Problem(400, `limit: the series would have over ${MAX_POINTS} points. Lower it.`);
  }
  return {
    groups: shown.map((group) => ({
      key: groups.keyOf(group),
      results: resultsAt(group, WHOLE).map(toResult),
      points: Array.from({ length }, (_, bucket) => resultsAt(group, bucket).map(toResult)),
    })),
    totalGroups,
    sampleInterval: 1,
    rowsRead: work.effort.rowsRead - readBefore,
  };
}

/** The part of a bucket that is in the timeframe and has passed, unless none has. */
function secondsIn({ selection, buckets }: Aggregation, bucket: number, now: number): number {
  let { from, to } = selection;
  if (buckets && bucket !== WHOLE) {
    const start = buckets.start + bucket * buckets.width;
    [from, to] = [Math.max(from, start), Math.min(to, start + buckets.width)];
  }
  return ((now > from ? Math.min(to, now) : to) - from) / SECOND;
}
