import { linkOptions } from "@tanstack/react-router";
import type { ShownAlert } from "#schemas/alert";
import type { Page } from "#schemas/common";
import type { IssuePage } from "#schemas/issue";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import type { SourceStatistics } from "#schemas/source-statistics";
import { SECOND } from "#schemas/time";
import { useGet } from "../api/hooks.ts";
import { useCalculations } from "../api/queries.ts";
import { ISSUES_PATH } from "../issues/summary.tsx";
import { useExact } from "../query/sampling.tsx";
import { type Range, rangeParameters } from "../range/range.ts";
import { healthQuery } from "./health.ts";

export const LISTED = 5;

export const KEPT_FRESH = { refetchInterval: 15 * SECOND, keepPrevious: true };

export const sourcesLink = (range: Range) =>
  linkOptions({
    to: "/settings/{-$section}",
    params: { section: "sources" },
    search: rangeParameters(range),
  });

export type Signals = ReturnType<typeof useSignals>;

/** The reads that the headline figures share with the cards below them. */
export function useSignals(range: Range) {
  return {
    range,
    health: useCalculations({ ...healthQuery(range), resolution: useExact() }),
    alerts: useGet<Page<ShownAlert>>("/v1/alerts", { parameters: { limit: MAX_PAGE_ITEMS }, ...KEPT_FRESH }),
    issues: useGet<IssuePage>(ISSUES_PATH, {
      parameters: { status: "open", newSince: range.from, orderBy: "count", limit: LISTED },
      ...KEPT_FRESH,
    }),
    sources: useGet<Page<SourceStatistics>>("/v1/sources", { parameters: { ...range }, ...KEPT_FRESH }),
  };
}
