import { Buffer } from "node:buffer";
import type { Caches } from "#lib/blocks/caches";
import type { Extent, Source } from "#lib/blocks/source";
import { fromUtf8 } from "#lib/columns/bytes";
import { expand, lazily } from "#lib/columns/coded";
import { sizeOfValues, valueAt } from "#lib/columns/values";
import type { Values } from "#schemas/columns";
import type { FieldValue } from "#schemas/event";
import { filterMayHold, hashText } from "./bloom.ts";
import { decompress } from "./gzip.ts";
import { type ByteRange, PAGE_ROWS, parseLayout, type StoredColumn } from "./layout.ts";
import { type Decoded, decodeColumn } from "./parquet/decode-column.ts";
import { RangeReader } from "./ranges.ts";

export interface SegmentAccess {
  /** The layout, as JSON. */
  layout(): string;
  fetch(range: ByteRange): Promise<Uint8Array>;
}

/** Some pages of a column, still compressed. */
interface Fetched {
  /** Its dictionary as one text, with each entry after its length. A length ends in 0, so it garbles no entry. */
  entries(): string;
  /** Uses the pages up. */
  decode(): Decoded;
}

/** A dictionary with more bytes than this is cached with the bulk. */
const SMALL_DICTIONARY_BYTES = 512 * 1024;

/** A segment's columns, fetched and decoded as they are asked for. */
export class SegmentSource implements Source<StoredColumn> {
  readonly #access: SegmentAccess;
  readonly #caches: Caches;
  readonly #ranges: RangeReader;

  constructor(
    readonly key: string,
    readonly extent: Extent,
    access: SegmentAccess,
    caches: Caches,
  ) {
    this.#access = access;
    this.#caches = caches;
    this.#ranges = new RangeReader(access.fetch);
  }

  columns(): readonly StoredColumn[] {
    return this.#caches.indexes.remember(`${this.key} layout`, () => {
      const json = this.#access.layout();
      return [parseLayout(json).columns, json.length * 4];
    });
  }

  async read(column: StoredColumn): Promise<Values> {
    const decoded = this.#cached(column) ?? this.#keep(column, (await this.#fetch(column)).decode());
    return this.#toValues(column, decoded);
  }

  /** A search seldom wants anything in a column that repeats, and its dictionary alone shows that. */
  async load(column: StoredColumn, hint?: RegExp): Promise<() => Values | undefined> {
    const cached = this.#cached(column);
    if (cached) return () => this.#toValues(column, cached);
    const key = `${this.#keyOf(column)} entries`;
    const wanted = column.type === "text" && column.dictionary ? hint : undefined;
    const known = wanted && this.#caches.codes.get<{ text: string }>(key);
    if (known && known.text.search(wanted) < 0) return () => undefined;
    const fetched = await this.#fetch(column);
    return () => {
      const text = wanted && !known ? fetched.entries() : undefined;
      if (!wanted || text === undefined || text.search(wanted) >= 0)
        return this.#toValues(column, this.#keep(column, fetched.decode()));
      if (text.length <= SMALL_DICTIONARY_BYTES) this.#caches.codes.set(key, { text }, text.length);
      return undefined;
    };
  }

  async readRows(column: StoredColumn, rows: readonly number[]): Promise<(FieldValue | undefined)[]> {
    const cached = this.#cached(column);
    if (cached) return rows.map((row) => cellAt(cached, row));
    const pageOf = (row: number) => Math.floor(row / PAGE_ROWS);
    const pages = new Set(rows.map(pageOf));
    if (pages.size > (column.dictionary ? 1 : column.pages.length / 2) || column.pages.length === 1) {
      const values = await this.read(column);
      return rows.map((row) => valueAt(values, row));
    }
    const loads = [...pages].map(
      async (page) => [page, (await this.#fetch(column, page, page + 1)).decode()] as const,
    );
    const decoded = new Map(await Promise.all(loads));
    return rows.map((row) => {
      const page = decoded.get(pageOf(row));
      return page && cellAt(page, row % PAGE_ROWS);
    });
  }

  async mayHold(column: StoredColumn, text: string): Promise<boolean> {
    const { filter } = column;
    if (filter === undefined) return true;
    if (typeof filter === "string") return filterMayHold(Buffer.from(filter, "base64"), hashText(text));
    const key = `${this.#keyOf(column)} filter`;
    let bits = this.#caches.indexes.get<Uint8Array>(key);
    if (!bits) {
      bits = new Uint8Array(await this.#ranges.read(filter));
      this.#caches.indexes.set(key, bits, bits.length);
    }
    return filterMayHold(bits, hashText(text));
  }

  #keyOf({ pages }: StoredColumn): string {
    return `${this.key} ${pages[0]?.[0]}`;
  }

  #cached(column: StoredColumn): Decoded | undefined {
    const { codes, numbers, bulk } = this.#caches;
    const key = this.#keyOf(column);
    return codes.get<Decoded>(key) ?? numbers.get<Decoded>(key) ?? bulk.get<Decoded>(key);
  }

  #keep(column: StoredColumn, decoded: Decoded): Decoded {
    const bytes =
      decoded.type === "coded"
        ? decoded.codes.byteLength + decoded.distinct.byteLength
        : sizeOfValues(decoded);
    this.#caches[kindOf(decoded)].set(this.#keyOf(column), decoded, bytes);
    return decoded;
  }

  #toValues(column: StoredColumn, decoded: Decoded): Values {
    if (decoded.type !== "coded") return decoded;
    const make = (): [Values, number] => [expand(decoded), decoded.codes.length * 8];
    return this.#caches.numbers.rememberIfCalm(this.#keyOf(column), make) ?? lazily(decoded);
  }

  async #fetch(column: StoredColumn, fromPage = 0, toPage = column.pages.length): Promise<Fetched> {
    const [packed, ...pages] = await Promise.all([
      column.dictionary && this.#ranges.read(column.dictionary.at),
      ...column.pages.slice(fromPage, toPage).map((range) => this.#ranges.read(range)),
    ]);
    const length = Math.min(toPage * PAGE_ROWS, this.extent.length) - fromPage * PAGE_ROWS;
    let unpacked: Uint8Array | undefined;
    const dictionary = () => {
      unpacked ??= packed && decompress(packed);
      return unpacked;
    };
    return {
      entries: () => fromUtf8(dictionary() ?? new Uint8Array()),
      decode: () => decodeColumn(column, { dictionary: dictionary(), data: pages.map(decompress), length }),
    };
  }
}

function kindOf(decoded: Decoded): keyof Caches {
  if (decoded.type === "number") return "numbers";
  return decoded.type === "text" && decoded.dictionary.text.length > SMALL_DICTIONARY_BYTES
    ? "bulk"
    : "codes";
}

function cellAt(decoded: Decoded, index: number): FieldValue | undefined {
  if (decoded.type !== "coded") return valueAt(decoded, index);
  const code = decoded.codes[index];
  return code ? decoded.distinct[code] : undefined;
}
