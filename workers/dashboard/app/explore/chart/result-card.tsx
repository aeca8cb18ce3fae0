import type { ReactNode } from "react";
import type { useCalculations } from "../../api/queries.ts";
import { useReleaseMarkers } from "../../charts/use-release-markers.ts";
import { formatOfResult, headlineNames } from "../../query/display.ts";
import { namesOf, type QuestionWith } from "../../query/question.ts";
import { ResultTable } from "../../query/result-table.tsx";
import { type Presentation, ResultView } from "../../query/result-view.tsx";
import { useAnswered } from "../../query/use-answered.ts";
import { Card } from "../../ui/card.tsx";
import { Loaded } from "../../ui/status.tsx";
import type { View } from "../view.ts";

const CHART_PX = 280;

interface Props extends Pick<Presentation, "selection" | "onSelect" | "groupCell" | "formats"> {
  view: View;
  query: QuestionWith;
  read: ReturnType<typeof useCalculations>;
  about?: ReactNode;
  actions: ReactNode;
  isMetric?: boolean;
  /** Whether a chart has the table of its totals under it. */
  hasTotals?: boolean;
}

export function ResultCard({
  view,
  query: asked,
  read,
  about,
  actions,
  hasTotals = true,
  ...presentation
}: Props) {
  const markers = useReleaseMarkers(view.range);
  const { query, display } = useAnswered({ query: asked, display: view.display }, read);
  const groups = query.groupBys?.length ? ` by ${query.groupBys.join(", ")}` : "";
  const names = display === "heatmap" ? namesOf(query).filter((name) => name.startsWith("heatmap(")) : [];
  const title = (names.length > 0 ? names : headlineNames(query)).join(", ") + groups;
  const formatOf = (name: string) =>
    presentation.isMetric ? presentation.formats?.get(name) : formatOfResult(query, name);

  return (
    <Card
      title={title}
      about={about}
      actions={actions}
      flush={display === "table"}
      busy={read.isPlaceholderData}
    >
      <Loaded query={read}>
        {(result) => {
          const shown = { ...presentation, query, result, display };
          return (
            <>
              <ResultView {...shown} height={CHART_PX} markers={markers} onZoom={view.setRange} />
              {hasTotals && result.intervalMs !== undefined && result.rows.length > 0 && (
                <div className="explore-totals">
                  <ResultTable {...shown} formatOf={formatOf} />
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
