import { linkOptions } from "@tanstack/react-router";
import { formatSearch } from "#lib/query/text/format";
import type { FieldValue, StoredEvent } from "#schemas/event";
import { MINUTE } from "#schemas/time";
import { exploreLink } from "../query/explore-link.ts";
import { between, type Range, rangeParameters } from "../range/range.ts";

/** The text of a search for some fields' values. A field with no value is left out. */
export function searchFor(fields: Record<string, FieldValue | null | undefined>): string {
  return formatSearch(
    Object.entries(fields).flatMap(([key, value]) => (value == null ? [] : { key, operation: "eq", value })),
  );
}

export const tracesLink = (q: string, range: Range, view: { order?: "slowest"; show?: "failed" } = {}) =>
  linkOptions({ to: "/traces", search: { q, ...rangeParameters(range), ...view } });

/** `at` is any time in the trace. It lets the page look there first. */
export const traceLink = (traceId: string, { span, at }: { span?: string; at?: number } = {}) =>
  linkOptions({ to: "/traces/$traceId", params: { traceId }, search: { span, at: at?.toFixed() } });

/** Another span of the trace that is on show. */
export const spanLink = (span: string) =>
  linkOptions({ from: "/traces/$traceId", to: ".", search: ({ at, folded }) => ({ at, folded, span }) });

export const issueLink = (issueId: string) => linkOptions({ to: "/issues/$issueId", params: { issueId } });

export const around = (time: number, reachMs = MINUTE) => between(time - reachMs, time + reachMs);

/** Explore, with an event open among those of its trace, or else of its service. */
export function eventLink({ id, timestamp, traceId, service }: StoredEvent) {
  const search = searchFor(traceId ? { traceId } : { service });
  return exploreLink({ search, timeframe: around(timestamp) }, { event: id });
}
