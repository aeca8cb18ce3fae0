import { Link } from "@tanstack/react-router";
import { parseSearch } from "#lib/query/text/parse";
import type { Filter, Row } from "#schemas/query";
import { useCalculations } from "../../api/queries.ts";
import { cellOf, groupName } from "../../charts/series.ts";
import { QueryBuilder } from "../../query/builder/query-builder.tsx";
import { DISPLAYS } from "../../query/display.ts";
import { exploreLink, queryParameter } from "../../query/explore-link.ts";
import { FilterValue } from "../../query/field-table.tsx";
import { calculationsOf } from "../../query/question.ts";
import { rangeParameters } from "../../range/range.ts";
import { FAILED } from "../../services/requests.ts";
import { Card } from "../../ui/card.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Icon } from "../../ui/icons.tsx";
import { areaParameter, readArea } from "../outliers/area.ts";
import { Outliers } from "../outliers/outliers.tsx";
import { Subset } from "../outliers/subset.tsx";
import { chartQuery, chartQuestion } from "../queries.ts";
import type { View } from "../view.ts";
import { ResultCard } from "./result-card.tsx";

export function ChartTab({ view }: { view: View }) {
  const query = chartQuery(view);
  const isAskable = parseSearch(view.search).ok;
  const read = useCalculations(query, { enabled: isAskable });
  const isChart = query.interval !== undefined;
  const heatmaps = isChart ? calculationsOf(query).filter(({ operator }) => operator === "heatmap") : [];
  const area = readArea(view.parameters.area);
  const dragged = heatmaps.find(({ key }) => key === area?.key);
  const hint = heatmaps.length > 0 ? "Drag over the outliers to see what sets them apart" : "Drag to zoom";

  // The search box says what is wrong.
  if (!isAskable) return null;

  return (
    <>
      <Card className="explore-builder">
        <QueryBuilder
          value={chartQuestion(view)}
          onChange={view.setQuestion}
          range={view.range}
          omit={["search"]}
        />
      </Card>
      <ResultCard
        view={view}
        query={query}
        read={read}
        about={isChart && <span className="wide-only">{hint}</span>}
        actions={
          <Segments
            legend="Display"
            hideLegend
            options={DISPLAYS}
            value={view.display}
            onChange={view.setDisplay}
          />
        }
        selection={area}
        onSelect={(next) => view.change({ area: areaParameter(next) })}
        groupCell={(key, row) => <GroupCell view={view} field={key} row={row} />}
        hasTotals={!dragged}
      />
      {area && dragged ? <Outliers view={view} area={area} heatmap={dragged} /> : <Further view={view} />}
    </>
  );
}

/** The questions that a chart leads to. */
function Further({ view }: { view: View }) {
  const { explain } = view.parameters;
  const asked = {
    q: view.search,
    query: queryParameter(view.question) ?? "{}",
    ...rangeParameters(view.range),
  };
  return (
    <>
      <div className="cluster">
        <button
          type="button"
          className="button small"
          aria-expanded={explain !== undefined}
          onClick={() => view.change({ explain: explain ? undefined : FAILED })}
        >
          Explain the failures
        </button>
        <Link to="/releases/changes" search={asked} className="button small">
          Find change points
        </Link>
      </div>
      {explain && <Subset view={view} subset={explain} />}
    </>
  );
}

/** A group's value, which filters by it. The row's last also leads to the group's events. */
function GroupCell({ view, field, row }: { view: View; field: string; row: Row }) {
  const { groupBys = [] } = view.question;
  const valueIn = (key: string) => {
    const cell = cellOf(row, key);
    return Array.isArray(cell) ? null : cell;
  };
  const filters = groupBys.map((key): Filter => {
    const value = valueIn(key);
    return value === null ? { key, operation: "is_null" } : { key, operation: "eq", value };
  });
  return (
    <span className="group-cell mono">
      <FilterValue name={field} value={valueIn(field)} onFilter={view.narrow} />
      {field === groupBys.at(-1) && (
        <Link
          {...exploreLink({ search: view.search, filters, timeframe: view.range })}
          className="field-action"
          aria-label={`The events of ${groupName(row, groupBys)}`}
          title="See the events"
        >
          <Icon name="menu" />
        </Link>
      )}
    </span>
  );
}
