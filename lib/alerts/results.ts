import { standInFor } from "#lib/metrics/stand-in";
import { Problem } from "#lib/problem";
import { evaluate } from "#lib/query/aggregate/estimate";
import { planCalculations } from "#lib/query/plan/aggregation";
import type { AlertQuery } from "#schemas/alert";
import type { Row } from "#schemas/query";

/** What a query's rows hold. */
export interface Results {
  /** The names of those that are numbers. */
  names: string[];
  /** The row of a group with no events. */
  empty: Row;
  isCount(name: string): boolean;
}

const ZERO_WHEN_EMPTY = { events: ["count", "uniq", "sum"], metrics: ["count", "increase", "rate"] };

/** Throws the 400 that running the query would. */
export function describeResults(query: AlertQuery): Results {
  const operators = query.calculations?.length
    ? query.calculations.map(({ operator }) => operator)
    : ["count"];
  const zeros = ZERO_WHEN_EMPTY[query.view === "metrics" ? "metrics" : "events"];
  const { names, aggregation } = planOf(query);

  const values = operators.map((operator): number | null => (zeros.includes(operator) ? 0 : null));
  for (const formula of aggregation.formulas) {
    const { value } = evaluate(formula, (index) => ({ value: values[index] ?? null }));
    values.push(typeof value === "number" ? value : null);
  }
  return {
    names: names.filter((_, index) => operators[index] !== "heatmap"),
    empty: Object.fromEntries(names.map((name, index) => [name, values[index] ?? null])),
    isCount: (name) => ["count", "uniq"].includes(operators[names.indexOf(name)] ?? ""),
  };
}

function planOf(query: AlertQuery) {
  const asked = query.view === "metrics" ? standInFor(query) : query;
  try {
    return planCalculations({ ...asked, view: "calculations", timeframe: { from: 0, to: 1 } }, 1);
  } catch (thrown) {
    throw thrown instanceof Problem ? new Problem(400, `query.${thrown.message}`, thrown.document) : thrown;
  }
}
