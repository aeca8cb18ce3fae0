import { linkOptions } from "@tanstack/react-router";
import type { Timeframe } from "#schemas/query";
import type { SavedQuery } from "#schemas/saved-query";
import { rangeParameters, toRange } from "../range/range.ts";
import type { Display } from "./display.ts";
import { type QuestionWith, searchOf, withSearch } from "./question.ts";

interface Options {
  display?: Display;
  /** By default the chart if the query calculates anything, and otherwise the events. */
  tab?: "events" | "chart" | "patterns" | "tail" | "metrics";
  /** The id of an event whose row is to be open. */
  event?: string;
  /** A numeric field by which to list events, greatest first. */
  order?: string;
  source?: "trends";
}

/** What a `Link` or `navigate` needs to open a query in Explore. */
export function exploreLink(
  { timeframe, view, resolution, cursor: _, ...question }: QuestionWith & { timeframe?: Partial<Timeframe> },
  { display, tab, event, order, source }: Options = {},
) {
  const query = view === "events" ? undefined : queryParameter(question);
  return linkOptions({
    to: "/explore",
    search: {
      q: searchOf(question) || undefined,
      ...(timeframe && rangeParameters(toRange(timeframe))),
      tab: tab ?? (query || display ? "chart" : undefined),
      query,
      display,
      resolution: resolution === "auto" ? undefined : resolution?.toString(),
      event,
      source,
      order: order ?? (view === "events" ? question.orderBy?.value : undefined),
      direction: view === "events" && question.orderBy?.order === "asc" ? "asc" : undefined,
    },
  });
}

/** The same for a query that says by its view whether it is of metrics, as an alert's or a panel's does. */
export function anyExploreLink(query: SavedQuery["query"], options: Options = {}) {
  if (query.view !== "metrics" && query.view !== "trends") return exploreLink(query, options);
  const source = query.view === "trends" ? query.view : undefined;
  return exploreLink({ ...query, view: undefined }, { ...options, tab: "metrics", source });
}

/** What a question asks besides its search, as the address holds it. */
export function queryParameter(question: QuestionWith): string | undefined {
  const isEmpty = (value: unknown) => Array.isArray(value) && value.length === 0;
  const given = Object.entries(withSearch(question, "")).filter(
    ([, value]) => value !== undefined && !isEmpty(value),
  );
  return given.length > 0 ? JSON.stringify(Object.fromEntries(given)) : undefined;
}
