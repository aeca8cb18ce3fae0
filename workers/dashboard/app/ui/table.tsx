import "./table.css";
import {
  type ColumnDef,
  createSortedRowModel,
  functionalUpdate,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { type MouseEvent, type ReactNode, useMemo } from "react";
import { Icon } from "./icons.tsx";
import { usePartParameter } from "./use-parameter.ts";
import { useSelection } from "./use-selection.tsx";

type SortKey = string | number | boolean | null | undefined;

export interface Column<Row> {
  id: string;
  header: string;
  cell(row: Row): ReactNode;
  /** Makes the column sortable. Rows without a key go last. */
  sortBy?(row: Row): SortKey;
  numeric?: boolean;
  /** Takes the spare width, and clips what does not fit. */
  grow?: boolean;
  /** Left out on a phone. */
  wideOnly?: boolean;
  hideHeader?: boolean;
}

export interface Sort {
  id: string;
  desc: boolean;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  rowId(row: Row, index: number): string;
  empty?: ReactNode;
  initialSort?: Sort;
  /** With `onSort`, for an order that the page keeps itself. */
  sort?: Sort;
  onSort?(sort: Sort): void;
  /** The rows come in their order already. */
  serverSorted?: boolean;
  selected?: string[];
  /** Gives each row a checkbox, which `rowName` labels. */
  onSelect?(ids: string[]): void;
  rowName?(row: Row): string;
  /** A shortcut for the mouse. A cell must also have a link or a button that does the same. */
  onRowClick?(row: Row): void;
}

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });
const collator = new Intl.Collator("en", { numeric: true });

function compare(a: unknown, b: unknown): number {
  return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
}

export function DataTable<Row>(props: Props<Row>) {
  const { label, rows, columns, rowId, empty = "Nothing to show.", onRowClick } = props;
  const [ownSort, setOwnSort] = useSortInAddress(props);
  const sort = (props.onSort ? props.sort : ownSort) ?? props.initialSort;
  const sorting = useMemo(() => (sort ? [sort] : []), [sort]);
  const data = rows.map((item, index) => ({ item, id: rowId(item, index) }));

  const table = useTable({
    features,
    data,
    columns: columns.map(
      ({ id, sortBy, numeric = false }): ColumnDef<typeof features, { item: Row; id: string }> => ({
        id,
        accessorFn: ({ item }) => sortBy?.(item) ?? undefined,
        enableSorting: sortBy !== undefined,
        sortFn: (a, b) => compare(a.getValue(id), b.getValue(id)),
        sortDescFirst: numeric,
        sortUndefined: "last",
      }),
    ),
    state: { sorting },
    onSortingChange(update) {
      const [next] = functionalUpdate(update, sorting);
      if (next) (props.onSort ?? setOwnSort)(next);
    },
    manualSorting: props.serverSorted,
    enableSortingRemoval: false,
    enableMultiSort: false,
  });
  const shown = table.getRowModel().rows.map(({ original }) => original);
  const selection = useSelection(
    shown.map(({ id }) => id),
    props.selected,
    props.onSelect,
  );

  if (rows.length === 0) return <div className="table-empty muted">{empty}</div>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="data-table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {selection && <th className="table-check">{selection.all}</th>}
            {columns.map((column) => (
              <Heading
                key={column.id}
                column={column}
                sort={sort}
                onToggle={() => table.getColumn(column.id)?.toggleSorting()}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ item, id }) => (
            <tr
              key={id}
              data-selected={props.selected?.includes(id)}
              data-clickable={Boolean(onRowClick)}
              onClick={(event) => isOnRowItself(event) && onRowClick?.(item)}
            >
              {selection && <td className="table-check">{selection.one(id, props.rowName?.(item) ?? id)}</td>}
              {columns.map((column) => (
                <td key={column.id} className={classesOf(column)}>
                  {column.cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A column's id, after a minus if the order is descending. A link may name one that the table no longer has. */
function useSortInAddress<Row>({ label, columns }: Props<Row>) {
  const [text = "", setText] = usePartParameter("sort", label);
  const id = text.replace(/^-/, "");
  const isKnown = columns.some((column) => column.id === id && column.sortBy);
  return [
    useMemo(() => (isKnown ? { id, desc: text !== id } : undefined), [isKnown, id, text]),
    (sort: Sort) => setText(sort.desc ? `-${sort.id}` : sort.id),
  ] as const;
}

function Heading<Row>({ column, sort, onToggle }: { column: Column<Row>; sort?: Sort; onToggle(): void }) {
  const order = sort?.id === column.id ? (sort.desc ? "descending" : "ascending") : undefined;
  return (
    <th scope="col" className={classesOf(column)} aria-sort={order}>
      {column.sortBy ? (
        <button type="button" onClick={onToggle}>
          {column.header}
          {order && <Icon name={order === "ascending" ? "chevronUp" : "chevronDown"} />}
        </button>
      ) : (
        <span className={column.hideHeader ? "visually-hidden" : undefined}>{column.header}</span>
      )}
    </th>
  );
}

function classesOf<Row>({ numeric, grow, wideOnly }: Column<Row>): string {
  return [numeric && "numeric", grow && "table-grow", wideOnly && "wide-only"].filter(Boolean).join(" ");
}

/** Not on one of its controls, in a menu that one opened, or at the end of selecting text. */
function isOnRowItself({ target, currentTarget }: MouseEvent): boolean {
  if (!(target instanceof Element && currentTarget.contains(target))) return false;
  return !target.closest("a, button, input, select, label, dialog, [popover]") && !getSelection()?.toString();
}
