import { useSearch } from "@tanstack/react-router";
import type { ChangePoints } from "#schemas/change-points";
import type { Query, Question } from "#schemas/query";
import { OPERATORS } from "#schemas/query-operators";
import { usePost } from "../../api/hooks.ts";
import { useReleaseMarkers } from "../../charts/use-release-markers.ts";
import { readQuestion, uses } from "../../explore/read-question.ts";
import { formatCount, formatDuration } from "../../format/numbers.ts";
import { headlineNames } from "../../query/display.ts";
import { QueryResult } from "../../query/query-result.tsx";
import { bothOf, searchOf, withSearch } from "../../query/question.ts";
import { useExact } from "../../query/sampling.tsx";
import { SearchBox } from "../../query/search/search-box.tsx";
import { RangePicker } from "../../range/range-picker.tsx";
import { useRange } from "../../range/use-range.ts";
import { BASES, FAILED, OF_SERVICES } from "../../services/requests.ts";
import { Card } from "../../ui/card.tsx";
import { ChoiceFilter } from "../../ui/choice-filter.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Loaded, Notice } from "../../ui/status.tsx";
import { useTab } from "../../ui/tabs.tsx";
import { useSetParameters } from "../../ui/use-parameter.ts";
import { ReleasesSection } from "../section.tsx";
import { ChangeTable } from "./change-table.tsx";

const NAMES = { latency: "p95 latency", errors: "Failures", traffic: "Requests" };
const MEASURES: Record<keyof typeof NAMES, Question["calculations"]> = {
  latency: [{ operator: "p95", key: "duration" }],
  errors: [{ operator: "count", alias: "failures", search: FAILED }],
  traffic: [{ operator: "count", alias: "requests" }],
};
const REQUESTS = `(${BASES.requests} OR ${BASES.spans} OR ${BASES.lines} duration:*) ${OF_SERVICES}`;
const USUAL_GROUPS = 10;

/** The steps in one of three measures of services, or in a query that came from Explore. */
export function ChangesPage() {
  const { q = "", query: brought, significance, minPoints } = useSearch({ from: "/app/releases/changes" });
  const [range, setRange] = useRange("-6h");
  const measure = useTab("measure", NAMES);
  const set = useSetParameters();
  const own = questionIn(brought);
  const question = own ?? { search: REQUESTS, calculations: MEASURES[measure], groupBys: ["service"] };
  const query: Query = {
    ...withSearch(question, bothOf(searchOf(question), q)),
    timeframe: range,
    limit: question.limit ?? USUAL_GROUPS,
    compare: undefined,
  };
  const found = usePost<ChangePoints>("/v1/query/change-points", {
    ...query,
    resolution: useExact(),
    significance: significance && Number(significance),
    minPoints: minPoints && Number(minPoints),
  });
  const markers = useReleaseMarkers(range);
  const title = [own ? headlineNames(own).join(", ") : NAMES[measure], query.groupBys?.join(", ")];

  return (
    <ReleasesSection actions={<RangePicker range={range} onChange={setRange} />}>
      <div className="search-row">
        <SearchBox
          label="Narrow the requests"
          placeholder="Narrow the requests, such as service:api"
          search={q}
          onSearch={(text) => set({ q: text })}
          range={range}
        />
        <Segments<string>
          legend="Measure"
          hideLegend
          options={own ? { own: "Your query", ...NAMES } : NAMES}
          value={own ? "own" : measure}
          onChange={(value) => set({ measure: value, query: undefined })}
        />
      </div>
      {brought && !own && (
        <Notice tone="warning">The query in this address cannot be read, so it is left out.</Notice>
      )}
      <Card title={title.filter(Boolean).join(" by ")}>
        <QueryResult query={query} display="line" markers={markers} onZoom={setRange} />
      </Card>
      <Card
        flush
        title="Change points"
        about={caveatsOf(found.data, query.limit)}
        actions={<Sensitivity />}
        busy={found.isPlaceholderData}
      >
        <Loaded query={found}>{(points) => <ChangeTable points={points} query={query} />}</Loaded>
      </Card>
    </ReleasesSection>
  );
}

function questionIn(parameter: string | undefined): Question | undefined {
  const question = parameter && readQuestion(parameter);
  return question && uses(question, OPERATORS) ? question : undefined;
}

function caveatsOf(found: ChangePoints | undefined, groups = 0): string {
  return [
    "Steps that are more than noise.",
    found && `Each figure is the mean of buckets of ${formatDuration(found.intervalMs)}.`,
    found &&
      found.totalGroups > groups &&
      `Only the top ${groups} of ${formatCount(found.totalGroups)} groups were looked at: search to reach the others.`,
    found?.series.some(({ truncated }) => truncated) &&
      "Only the strongest are listed: zoom in for the others.",
  ]
    .filter(Boolean)
    .join(" ");
}

function Sensitivity() {
  return (
    <>
      <ChoiceFilter
        parameter="significance"
        label="Chance of a false step"
        any="1% false steps"
        options={[0.5, 5, 20].map((percent) => [String(percent / 100), `${percent}% false steps`])}
      />
      <ChoiceFilter
        parameter="minPoints"
        label="Shortest step"
        any="3 buckets or more"
        options={["2", "6", "12"].map((buckets) => [buckets, `${buckets} buckets or more`])}
      />
    </>
  );
}
