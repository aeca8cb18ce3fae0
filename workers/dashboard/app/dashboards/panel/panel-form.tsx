import { useState } from "react";
import type { Panel, PanelChart, Variable } from "#schemas/dashboard";
import { AnyQueryBuilder } from "../../query/builder/any-query-builder.tsx";
import { DISPLAYS, headlineNames } from "../../query/display.ts";
import { numbersOf, searchOf, withSearch } from "../../query/question.ts";
import { SearchBox } from "../../query/search/search-box.tsx";
import { Checkbox, ChoiceField, Field } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import type { View } from "../view.ts";
import { chartOf, chartsFor, DISPLAY_OF, titleOf } from "./look.ts";
import { PanelCard } from "./panel-card.tsx";
import { ListFields, OwnTimeField } from "./query-fields.tsx";

const UNITS = { auto: "That of the field", ms: "Milliseconds", percent: "Percent", bytes: "Bytes" };

interface Props {
  initial: Panel;
  variables: Variable[];
  view: View;
  save(panel: Panel): Promise<unknown>;
  cancel(): void;
}

export function PanelForm({ initial, variables, view, save, cancel }: Props) {
  const [panel, setPanel] = useState(initial);
  const change = (changes: Partial<Panel>) => setPanel((now) => settled({ ...now, ...changes }));
  const { query, ignores = [] } = panel;
  const numbers = query.view === "events" ? [] : numbersOf(query);
  const shown = panel.show ?? (chartOf(panel) === "table" ? numbers : headlineNames(query));
  const toggled = (list: string[], item: string) =>
    list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

  return (
    <Form submit="Save" action={() => save(panel)} cancel={cancel}>
      <div className="dashboards-fields">
        <Field
          label="Title"
          placeholder={titleOf(panel)}
          value={panel.title}
          onChange={({ target }) => change({ title: target.value })}
        />
        <Field
          label="Description"
          value={panel.description ?? ""}
          onChange={({ target }) => change({ description: target.value || undefined })}
        />
        <ChoiceField
          label="Draw as"
          options={drawingsOf(panel)}
          value={query.view === "events" ? "events" : chartOf(panel)}
          onChange={(way) => change(drawnAs(panel, way))}
        />
        <ChoiceField
          label="Unit"
          options={UNITS}
          value={panel.unit ?? "auto"}
          onChange={(unit) => change({ unit: unit === "auto" ? undefined : unit })}
        />
        <OwnTimeField query={query} onChange={(next) => change({ query: next })} />
        {query.view === "events" && (
          <ListFields query={query} range={view.range} onChange={(next) => change({ query: next })} />
        )}
      </div>
      {query.view === "events" ? (
        <SearchBox
          search={searchOf(query)}
          onSearch={(search) => change({ query: withSearch(query, search) })}
          range={view.range}
          eager
        />
      ) : (
        <AnyQueryBuilder
          value={query}
          onChange={(next) => change({ query: { ...next, timeframe: query.timeframe } })}
          range={view.range}
        />
      )}
      <div className="dashboards-choices">
        {numbers.length > 1 &&
          numbers.map((name) => (
            <Checkbox
              key={name}
              label={`Show ${name}`}
              checked={shown.includes(name)}
              onChange={() => change({ show: toggled(shown, name) })}
            />
          ))}
        {variables.map(({ key, label = key }) => (
          <Checkbox
            key={key}
            label={`Follow the variable ${label}`}
            checked={!ignores.includes(key)}
            onChange={() => change({ ignores: toggled(ignores, key) })}
          />
        ))}
      </div>
      <div className="dashboards-preview">
        <PanelCard panel={{ ...panel, height: 2 }} view={view} marksReleases={false} />
      </div>
    </Form>
  );
}

type Drawing = PanelChart | "events";

function drawingsOf({ query }: Panel): Partial<Record<Drawing, string>> {
  const charts = chartsFor(query.view === "events" ? { ...query, view: undefined } : query);
  const named = Object.fromEntries(charts.map((chart) => [chart, DISPLAYS[DISPLAY_OF[chart]]]));
  return query.view === "metrics" ? named : { ...named, events: "List of events" };
}

function drawnAs({ query }: Panel, way: Drawing): Partial<Panel> {
  if (query.view === "metrics" || (query.view !== "events" && way !== "events"))
    return { chart: way === "events" ? "table" : way };
  // A list and a calculation share only their choice of events.
  const chosen = { search: searchOf(query) || undefined, timeframe: query.timeframe };
  return way === "events" ? { query: { ...chosen, view: "events" } } : { query: chosen, chart: way };
}

/** Keeps how a panel is drawn to what its query allows. */
function settled(panel: Panel): Panel {
  const numbers = panel.query.view === "events" ? [] : numbersOf(panel.query);
  const show = numbers.filter((name) => panel.show?.includes(name));
  return { ...panel, chart: panel.chart && chartOf(panel), show: show.length > 0 ? show : undefined };
}
