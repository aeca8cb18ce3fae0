import { type JoinedTables, joinedSource, joinTables } from "#lib/blocks/joined-source";
import { marksOf, takeCensus } from "#lib/blocks/marks";
import type { Part } from "#lib/blocks/snapshot";
import { describeColumns, type Extent, extentOf, memorySource, type Source } from "#lib/blocks/source";
import { decodeTable, encodeTable } from "#lib/columns/codec";
import { concatTables } from "#lib/columns/concat";
import { rowsWhere, selectRows } from "#lib/columns/select";
import { sizeOfTable, type Table, weigh, withSequences } from "#lib/columns/table";
import { Problem } from "#lib/problem";
import { EVERYTHING } from "#lib/segments/segment";
import { MAX_LOG_ROW_BYTES } from "#schemas/limits";
import type { Database } from "./database.ts";
import { caches } from "./isolate.ts";
import type { ShardState } from "./state.ts";

/** One row of the log. Its events have the sequences from `sequence` up to `sequence + length`. */
export interface LogEntry extends Extent {
  sequence: number;
  weight: number;
  committedAt: number;
}

/** A query reads small rows together, up to this many events or rows. */
const STRETCH = { events: 512, entries: 64 };

export const endOf = ({ sequence, length }: LogEntry) => sequence + length;

/** The write-ahead log. A row stays after it is sealed, for as long as a query or a follower needs it. */
export class Log {
  readonly #db: Database;
  readonly #state: ShardState;
  #entries: LogEntry[];

  constructor(db: Database, state: ShardState) {
    this.#db = db;
    this.#state = state;
    this.#entries = db.all(
      "SELECT sequence, length, minTime, maxTime, weight, committedAt FROM log ORDER BY 1",
    );
  }

  /** The sequence of the oldest event that is still here. */
  get start(): number {
    return this.#entries[0]?.sequence ?? this.end;
  }

  /** The sequence that the next event will get. */
  get end(): number {
    const last = this.#entries.at(-1);
    return last ? endOf(last) : this.#state.current.sealedUpTo;
  }

  get unsealed(): LogEntry[] {
    return this.between(this.#state.current.sealedUpTo, this.end);
  }

  /** The rows that start in `from <= sequence < to`. It looks from the end, so a backlog does not slow it. */
  between(from: number, to: number): LogEntry[] {
    const indexOf = (bound: number) => this.#entries.findLastIndex(({ sequence }) => sequence < bound) + 1;
    return this.#entries.slice(indexOf(from), indexOf(to));
  }

  /** The first sequence of the row that holds one. */
  startOfRow(sequence: number): number {
    const entry = this.#entries.findLast((each) => each.sequence <= sequence);
    return entry && sequence < endOf(entry) ? entry.sequence : sequence;
  }

  /** Commits events and the fingerprints of their batches, all or none, in a transaction that `alongside` joins. */
  append(table: Table, fingerprints: readonly string[], alongside?: () => void): LogEntry[] {
    let sequence = this.end;
    const rows = encodeRows(table);
    const entries = this.#db.transaction(() => {
      alongside?.();
      return rows.map(({ bytes, ...facts }, index) => {
        const entry = { ...facts, sequence, committedAt: Date.now() };
        const { length, minTime, maxTime, weight, committedAt } = entry;
        const held = index === 0 ? fingerprints.join(" ") : "";
        const cells = [sequence, length, minTime, maxTime, weight, committedAt, held, bytes];
        this.#db.run("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ...cells);
        sequence += length;
        return entry;
      });
    });
    this.#entries.push(...entries);
    return entries;
  }

  /** The events of the rows that start in `from <= sequence < to`. */
  read(from: number, to: number): Table {
    return concatTables(this.#tables(from, to));
  }

  /** The same events, for those who read a few fields of them once. */
  sourceOf(from: number, to: number): Source {
    const key = `${this.#cachePrefix}${from} to ${to}`;
    // A full cache drops it at once, and each column would then decode it all again.
    let joined: JoinedTables | undefined;
    return joinedSource(key, extentOfAll(this.between(from, to)), () => {
      joined ??= caches.bulk.remember(key, () => {
        const tables = this.#tables(from, to);
        return [joinTables(tables), tables.reduce((sum, table) => sum + 2 * sizeOfTable(table), 0)];
      });
      return joined;
    });
  }

  fingerprints(from: number, to: number): string[] {
    const rows = this.#select<{ fingerprints: string }>("fingerprints", from, to);
    return rows.flatMap(({ fingerprints }) => (fingerprints ? fingerprints.split(" ") : []));
  }

  /** Deletes the rows before a sequence. */
  trim(upTo: number): void {
    this.#db.run("DELETE FROM log WHERE sequence < ?", upTo);
    this.#entries = this.#entries.filter(({ sequence }) => sequence >= upTo);
    caches.bulk.forget(this.#cachePrefix);
  }

  /** The unsealed events, in stretches. All but the last stay the same as the log grows, and so stay cached. */
  parts(): Part[] {
    const stretches: LogEntry[][] = [];
    let events = Number.POSITIVE_INFINITY;
    for (const entry of this.unsealed) {
      if (events >= STRETCH.events || stretches.at(-1)?.length === STRETCH.entries) {
        stretches.push([]);
        events = 0;
      }
      stretches.at(-1)?.push(entry);
      events += entry.length;
    }
    return stretches.map((entries) => this.partOf(entries));
  }

  /** Some entries that follow one another. */
  partOf(entries: readonly LogEntry[]): Part {
    const from = entries[0]?.sequence ?? 0;
    const extent = extentOfAll(entries);
    const key = `${this.#cachePrefix}${from}+${extent.length}`;
    const columns = () =>
      caches.bulk.remember(key, () => {
        const table = this.read(from, from + extent.length);
        return [describeColumns(table), sizeOfTable(table)];
      });
    const count = () => takeCensus(marksOf(columns(), extent.length, this.#state.current.origin));
    return {
      extent,
      series: EVERYTHING,
      census: () => caches.indexes.remember(key, () => [count(), 0]),
      open: () => memorySource(key, extent, columns),
    };
  }

  get #cachePrefix(): string {
    return `${this.#state.current.origin} log `;
  }

  #tables(from: number, to: number): Table[] {
    const rows = this.#select<{ sequence: number; events: ArrayBuffer }>("sequence, events", from, to);
    return rows.map(({ sequence, events }) => withSequences(decodeTable(events), sequence));
  }

  #select<Row>(columns: string, from: number, to: number): Row[] {
    return this.#db.all(
      `SELECT ${columns} FROM log WHERE sequence >= ? AND sequence < ? ORDER BY sequence`,
      from,
      to,
    );
  }
}

function extentOfAll(entries: readonly LogEntry[]): Extent {
  return {
    length: entries.reduce((sum, { length }) => sum + length, 0),
    minTime: entries.reduce((time, { minTime }) => Math.min(time, minTime), Infinity),
    maxTime: entries.reduce((time, { maxTime }) => Math.max(time, maxTime), -Infinity),
  };
}

/** Halves a table until each piece fits in a row. */
function encodeRows(table: Table): (Extent & { weight: number; bytes: Uint8Array })[] {
  const extent = extentOf(table);
  const bytes = encodeTable(table);
  if (bytes.length <= MAX_LOG_ROW_BYTES) return [{ ...extent, weight: weigh(table), bytes }];
  if (extent.length === 1) {
    throw new Problem(
      413,
      `An event takes ${bytes.length} bytes to store; the most is ${MAX_LOG_ROW_BYTES}.`,
    );
  }
  const halves = [true, false].map((isFirst) =>
    rowsWhere(extent.length, (row) => row < extent.length / 2 === isFirst),
  );
  return halves.flatMap((rows) => encodeRows(selectRows(table, rows)));
}
