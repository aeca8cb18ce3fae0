import type { PanelQuery } from "#schemas/dashboard";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import { useClock } from "../../format/clock.ts";
import { useFields } from "../../query/suggestions.ts";
import { describe, PRESETS, type Range, toRange } from "../../range/range.ts";
import { Field, SelectField } from "../../ui/fields.tsx";
import { USUAL_LIMIT } from "./event-table.tsx";

interface Props {
  query: PanelQuery;
  onChange(query: PanelQuery): void;
}

export function OwnTimeField({ query, onChange }: Props) {
  const clock = useClock();
  const own = query.timeframe && toRange(query.timeframe);
  // One that came in a file need not be a preset.
  const ranges = new Map([...PRESETS, own ?? []].flat().map((range) => [describe(range, clock), range]));
  return (
    <SelectField
      label="Time"
      options={[["", "The dashboard's"], ...[...ranges.keys()].map((name) => [name, name] as const)]}
      value={own ? describe(own, clock) : ""}
      onChange={({ target }) => onChange({ ...query, timeframe: ranges.get(target.value) })}
    />
  );
}

/** Which events a list has first, and how many. */
export function ListFields({ query, range, onChange }: Props & { range: Range }) {
  const { value = "timestamp", order = "desc" } = query.orderBy ?? {};
  const numeric = useFields(range, "", true).items.map((field) => String(field.value));
  const orders = new Map(
    [...new Set(["timestamp", value, ...numeric])].flatMap((key) =>
      (["desc", "asc"] as const).map((way) => [sayOrder(key, way), { value: key, order: way }] as const),
    ),
  );
  return (
    <>
      <SelectField
        label="First"
        options={[...orders.keys()].map((name) => [name, name])}
        value={sayOrder(value, order)}
        onChange={({ target }) => onChange({ ...query, orderBy: orders.get(target.value) })}
      />
      <Field
        label="Events"
        type="number"
        min={1}
        max={MAX_PAGE_ITEMS}
        placeholder={String(USUAL_LIMIT)}
        value={query.limit ?? ""}
        onChange={({ target }) => onChange({ ...query, limit: target.valueAsNumber || undefined })}
      />
    </>
  );
}

function sayOrder(key: string, order: "asc" | "desc"): string {
  if (key === "timestamp") return order === "asc" ? "Oldest" : "Newest";
  return `${order === "asc" ? "Least" : "Greatest"} ${key}`;
}
