import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Filter, Question, Resolution } from "#schemas/query";
import { OPERATORS } from "#schemas/query-operators";
import { DISPLAYS, type Display } from "../query/display.ts";
import { queryParameter } from "../query/explore-link.ts";
import { bothOf, type QuestionWith, searchOf, withSearch } from "../query/question.ts";
import { withFilter } from "../query/search/with-filter.ts";
import { type Range, rangeParameters, toRange } from "../range/range.ts";
import { keysOf } from "../ui/keys-of.ts";
import { readQuestion, uses } from "./read-question.ts";

export const TABS = {
  events: "Events",
  chart: "Chart",
  patterns: "Patterns",
  tail: "Live tail",
  metrics: "Metrics",
};

export type View = ReturnType<typeof useView>;

/** What Explore shows, which is all in the address, and the ways to change it. */
export function useView() {
  const parameters = useSearch({ from: "/app/explore" });
  const navigate = useNavigate({ from: "/explore" });
  const change = (changes: typeof parameters, options?: { replace?: boolean; resetScroll?: boolean }) =>
    void navigate({ search: (current) => ({ ...current, ...changes }), resetScroll: false, ...options });
  /** For a change in which events are meant. */
  const select = (changes: typeof parameters) =>
    change({ event: undefined, around: undefined, ...changes }, { resetScroll: tab !== "chart" });

  const tab = keysOf(TABS).find((each) => each === parameters.tab) ?? (parameters.query ? "chart" : "events");
  const read = readQuestion(parameters.query);
  const search = bothOf(parameters.q, read && searchOf(read));
  const asked = withSearch(read ?? {}, search);
  const isOfEvents = uses(asked, OPERATORS);
  const question: Question = isOfEvents ? asked : withSearch({}, search);
  const setQuestion = (next: QuestionWith) => ({
    q: searchOf(next) || undefined,
    query: queryParameter(next),
  });
  const setSearch = (text: string) =>
    select({ ...setQuestion(withSearch(asked, text)), tab: tabParameter(tab, parameters.query) });

  return {
    parameters,
    change,
    tab,
    search,
    range: toRange(parameters),
    /** As the address has it, whether about events or metrics. */
    asked,
    question,
    isUnreadable: !read || (tab === "chart" && !isOfEvents),
    display: keysOf(DISPLAYS).find((each) => each === parameters.display) ?? "line",
    resolution: resolutionOf(parameters.resolution),
    setSearch,
    narrow: (filter: Filter) => setSearch(withFilter(search, filter)),
    setRange: (range: Range) => select({ ...rangeParameters(range), area: undefined }),
    setQuestion: (next: QuestionWith) => change({ ...setQuestion(next), tab }),
    setDisplay: (display: Display) => change({ display, area: undefined }),
    groupBy(key: string) {
      const groupBys = [...new Set([...(question.groupBys ?? []), key])];
      const display = parameters.display === "heatmap" ? undefined : parameters.display;
      change(
        {
          ...setQuestion({ ...question, groupBys }),
          tab: "chart",
          display,
          event: undefined,
          area: undefined,
        },
        { resetScroll: true },
      );
    },
    // Back should undo a search or a zoom, not step through every row that was looked at.
    open: (event: string | undefined) => change({ event, around: undefined }, { replace: true }),
  };
}

/** Events go without saying, unless a query would make it the chart. */
export function tabParameter(tab: keyof typeof TABS, query: string | undefined) {
  return tab === "events" && !query ? undefined : tab;
}

function resolutionOf(text: string | undefined): Resolution | undefined {
  return text === "exact" ? text : Number(text) || undefined;
}
