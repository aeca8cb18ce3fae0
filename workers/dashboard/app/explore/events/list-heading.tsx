import type { FieldSuggestions } from "#schemas/query-explore";
import { MINUTE } from "#schemas/time";
import { usePost } from "../../api/hooks.ts";
import { FieldPicker } from "../../query/pickers.tsx";
import { Icon } from "../../ui/icons.tsx";
import type { View } from "../view.ts";
import { columnsOf } from "./columns.ts";

/** The names of the columns, with the ways to add one, remove one, and order the events by it. */
export function ListHeading({ view, isSortable }: { view: View; isSortable?: boolean }) {
  const { names, before, after, toggle } = columnsOf(view);
  const body = isSortable ? { timeframe: view.range } : undefined;
  const fields = usePost<FieldSuggestions>("/v1/query/fields", body, { staleTime: MINUTE }).data?.items ?? [];
  const order = view.parameters.order ?? "timestamp";
  const isRising = view.parameters.direction === "asc";
  const orderBy = (name: string) =>
    view.change({
      order: name === "timestamp" ? undefined : name,
      direction: name === order && !isRising ? "asc" : undefined,
    });

  function title(name: string, text = name) {
    const isNumber =
      name === "timestamp" || fields.some(({ key, types }) => key === name && types.includes("number"));
    if (!isSortable || !isNumber) return <span className="clip">{text}</span>;
    return (
      <button
        type="button"
        className="event-sort"
        aria-label={`Order by ${text}`}
        aria-pressed={name === order}
        onClick={() => orderBy(name)}
      >
        <span className="clip">{text}</span>
        {name === order && <Icon name={isRising ? "chevronUp" : "chevronDown"} />}
      </button>
    );
  }

  const heading = (name: string) => (
    <span key={name} className="event-cell" data-field={name}>
      {title(name)}
      <button
        type="button"
        className="event-remove"
        aria-label={`Remove the column ${name}`}
        onClick={() => toggle(name)}
      >
        <Icon name="close" />
      </button>
    </span>
  );

  return (
    <div className="event-line event-heads">
      <span className="event-time">{title("timestamp", "time")}</span>
      {before.map(heading)}
      <span className="event-summary">
        <span className="event-text wide-only">event</span>
        <FieldPicker
          label="Column"
          range={view.range}
          onPick={(name) => names.includes(name) || toggle(name)}
        />
      </span>
      {after.map(heading)}
    </div>
  );
}
