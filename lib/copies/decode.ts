import { BatchBuilder } from "#lib/columns/builder";
import { decodeTable } from "#lib/columns/codec";
import { concatTables } from "#lib/columns/concat";
import { allColumns, type Table } from "#lib/columns/table";
import { cellsOf, valueAt } from "#lib/columns/values";
import { isObject } from "#lib/formats/fields";
import { Problem } from "#lib/problem";
import { ALL_TIME } from "#lib/query/plan/selection";
import type { Column } from "#schemas/columns";
import type { FieldValue } from "#schemas/event";
import { MAX_COPY_PAGES } from "#schemas/limits";
import { EVENT_ID, idsOf, pageOf } from "./ids.ts";

type Fields = Record<string, FieldValue>;

/** Reads NDJSON of stored events. One bad line refuses them all, since a copy is to be exact. */
export function copiesFromLines(body: Uint8Array): Table {
  const builder = new BatchBuilder();
  for (const [index, line] of textOf(body).split("\n").entries()) {
    if (line.trim() === "") continue;
    const refuse = (cause: string) => new Problem(400, `body: line ${index + 1} ${cause}`);
    const event = flatObjectIn(line);
    if (!event) throw refuse("is not a JSON object of text, numbers and booleans");
    const { id, timestamp } = event;
    if (typeof id !== "string" || !EVENT_ID.test(id)) throw refuse("has no id of 24 lower-case hex digits");
    if (typeof timestamp !== "number" || !isTime(timestamp)) throw refuse("has no timestamp in milliseconds");
    builder.add({ ...event, timestamp });
  }
  return withFewPages(concatTables([builder.finish()]));
}

/** Reads what `encodeTable` wrote elsewhere. A shard trusts the shape of a table, so all of it is checked. */
export function copiesFromColumns(bytes: Uint8Array): Table {
  let table: Table | undefined;
  try {
    table = decodeTable(Uint8Array.from(bytes).buffer);
  } catch {}
  if (table && isSound(table)) return withFewPages(table);
  throw new Problem(400, "body: is not a table of events. If it is from a newer Headland, upgrade this one");
}

/** UTF-8, or the UTF-16 that PowerShell writes. A byte that is neither would change an event. */
function textOf(body: Uint8Array): string {
  const encoding = body[0] === 0xff ? "utf-16le" : body[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: false }).decode(body);
  } catch {
    throw new Problem(400, "body: is not UTF-8. Save it as UTF-8, and send it again");
  }
}

const isTime = (time: number) => time >= ALL_TIME.from && time < ALL_TIME.to;

const isFieldValue = (value: unknown) => ["string", "number", "boolean"].includes(typeof value);
const isFlat = (value: unknown): value is Fields =>
  isObject(value) && Object.values(value).every(isFieldValue);

function flatObjectIn(json: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isFlat(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function withFewPages(copies: Table): Table {
  if (new Set(idsOf(copies).map(pageOf)).size <= MAX_COPY_PAGES) return copies;
  throw new Problem(413, `body: has ids of over ${MAX_COPY_PAGES} unrelated runs. Send it in smaller parts.`);
}

function isSound(table: Table): boolean {
  const { timestamps, columns, rare } = table;
  const names = new Set(columns.map(({ name, values }) => `${values.type} ${name}`));
  const isOurs = ({ name, values }: Column) =>
    name === "timestamp" || (name === "id" && values.type !== "text");
  return (
    timestamps.every(isTime) &&
    names.size === columns.length &&
    !columns.some(isOurs) &&
    allColumns(table).every((column) => fits(column, timestamps.length)) &&
    (!rare || cellsOf(rare.values).every((_, at) => isPool(valueAt(rare.values, at)))) &&
    idsOf(table).every((id) => EVENT_ID.test(id))
  );
}

function fits({ name, values, rows }: Column, length: number): boolean {
  const cells = cellsOf(values);
  const isPlaced = rows ? rows.every((row, at) => row < (rows[at + 1] ?? length)) : cells.length === length;
  if (typeof name !== "string" || !isPlaced) return false;
  if (values.type === "number") return true;
  if (values.type === "boolean") return cells instanceof Uint8Array && isUpTo(cells, 2);
  const { text, ends } = values.dictionary;
  const isOrdered = ends[0] === 0 && ends.every((end, at) => end <= (ends[at + 1] ?? text.length));
  return isOrdered && isUpTo(cells, ends.length - 1);
}

function isUpTo(cells: ArrayLike<number>, highest: number): boolean {
  for (let at = 0; at < cells.length; at++) if ((cells[at] ?? 0) > highest) return false;
  return true;
}

function isPool(value: FieldValue | undefined): boolean {
  if (typeof value !== "string") return value === undefined;
  const fields = value.startsWith('{"') && value.endsWith("}") ? flatObjectIn(value) : undefined;
  return fields !== undefined && !("id" in fields || "timestamp" in fields);
}
