import type { MetricQuery } from "#schemas/metric-query";
import type { Calculation } from "#schemas/query";
import { nameOf } from "#schemas/query-operators";

/** A query of metrics is checked and planned as any other, with sums standing in for its operators. */
export function standInFor<Asked extends Pick<MetricQuery, "calculations">>(query: Asked) {
  const calculations = query.calculations.map(
    (each): Calculation => ({ ...each, operator: "sum", alias: nameOf(each) }),
  );
  return { ...query, view: "calculations" as const, calculations };
}
