import { binsOf, numberOf } from "../charts/series.ts";
import { headlineNames } from "./display.ts";
import "./result.css";
import type { ReactNode } from "react";
import type { Row } from "#schemas/query";
import type { Calculated } from "../api/queries.ts";
import type { Annotated } from "../charts/annotations.tsx";
import type { Area } from "../charts/heatmap.tsx";
import { type Format, formatCount } from "../format/numbers.ts";
import type { Range } from "../range/range.ts";
import { Notice } from "../ui/status.tsx";
import { type Display, formatOfResult } from "./display.ts";
import type { QuestionWith } from "./question.ts";
import { ResultCharts } from "./result-charts.tsx";
import { ResultNumbers } from "./result-numbers.tsx";
import { ResultTable } from "./result-table.tsx";
import { Sampling } from "./sampling.tsx";

export interface Presentation extends Annotated {
  display: Display;
  height?: number;
  /** For every result. By default each has the unit of its field. */
  format?: Format;
  /** For some results, by name. */
  formats?: Map<string, Format | undefined>;
  /** The results to chart or to show as figures. By default, those that no formula is made from. */
  names?: string[];
  legend?: boolean;
  onZoom?(range: Range): void;
  /** A heatmap's selection, of the field `key`. Without `onSelect`, a drag over one zooms. */
  selection?: Area & { key: string };
  onSelect?(area: Area & { key: string }): void;
  /** Draws a group's value in a table. */
  groupCell?(key: string, row: Row): ReactNode;
}

interface Props extends Presentation {
  query: QuestionWith;
  result: Calculated;
  /** A metric's name says nothing of its unit. */
  isMetric?: boolean;
}

export interface Drawn extends Props {
  formatOf(name: string): Format | undefined;
}

/** A result in any display, and what it leaves out. */
export function ResultView(props: Props) {
  const { query, result, display, format, formats, isMetric } = props;
  const formatOf = (name: string) =>
    formats?.get(name) ?? format ?? (isMetric ? undefined : formatOfResult(query, name));
  const Shown = display === "table" ? ResultTable : display === "number" ? ResultNumbers : ResultCharts;
  const { rows, totalGroups, warnings = [] } = result;

  return (
    <div className="result" data-display={display}>
      {isEmpty(props) ? <NoData height={props.height} /> : <Shown {...props} formatOf={formatOf} />}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <small className="result-notes">
        {totalGroups > rows.length &&
          `The first ${formatCount(rows.length)} of ${formatCount(totalGroups)} groups. `}
        {!isMetric && <Sampling of={result} />}
      </small>
    </div>
  );
}

/** A query without groups has its one row even if nothing matched, and a chart of that would be bare axes. */
function isEmpty({ query, result, display, names = headlineNames(query) }: Props): boolean {
  if (display === "table" || display === "number") return result.rows.length === 0;
  return [...result.rows, ...(result.previous?.rows ?? [])].every((row) =>
    names.every((name) => numberOf(row, name) === null && binsOf(row, name).length === 0),
  );
}

function NoData({ height = 120 }: { height?: number }) {
  return (
    <p className="result-empty muted" style={{ height }}>
      Nothing matches in this range.
    </p>
  );
}
