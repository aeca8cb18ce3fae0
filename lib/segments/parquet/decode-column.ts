import { bytesOf, fromByteDictionary, joinBytes } from "#lib/columns/bytes";
import type { CodedNumbers } from "#lib/columns/coded";
import { type Codes, countFrom, newCodes } from "#lib/columns/values";
import type { NumberValues, Values } from "#schemas/columns";
import { PAGE_ROWS, type StoredColumn } from "../layout.ts";
import { bitAt, joinStreams, PageReader, readIndexes, readLevels, readPrefixed } from "./encodings.ts";
import { readLengths } from "./lengths.ts";

/** Pages of one column that follow one another, uncompressed. */
export interface Pages {
  dictionary: Uint8Array | undefined;
  data: Uint8Array[];
  /** Rows in all of `data`. */
  length: number;
}

export type Decoded = Values | CodedNumbers;

export function decodeColumn(column: StoredColumn, pages: Pages): Decoded {
  const { dictionary, length } = pages;
  if (column.type === "boolean") return { type: "boolean", flags: decodeFlags(pages) };
  if (!dictionary) return column.type === "number" ? decodeNumbers(pages) : decodeSpelledText(pages);
  const size = column.dictionary?.size ?? 0;
  const codes = fill(newCodes(length, size), 0, pages, (page, into) => {
    const indexes = new Uint32Array(readIndexes(page).subarray(0, into.length));
    into.set(addOne(indexes));
  });
  if (column.type === "text")
    return { type: "text", dictionary: fromByteDictionary(readPrefixed(dictionary, size)), codes };
  const distinct = new Float64Array(size + 1).fill(Number.NaN, 0, 1);
  bytesOf(distinct.subarray(1)).set(dictionary);
  return { type: "coded", distinct, codes };
}

function addOne(indexes: Uint32Array): Uint32Array {
  for (let at = 0; at < indexes.length; at++) indexes[at] = (indexes[at] ?? 0) + 1;
  return indexes;
}

function decodeFlags(pages: Pages): Uint8Array {
  return fill(new Uint8Array(pages.length), 0, pages, (page, into) => {
    const bits = page.take();
    for (let at = 0; at < into.length; at++) into[at] = bitAt(bits, at) + 1;
  });
}

function decodeNumbers(pages: Pages): NumberValues {
  const numbers = new Float64Array(pages.length);
  fill(numbers, Number.NaN, pages, (page, into) => into.set(joinStreams(page.take())));
  return { type: "number", numbers };
}

function decodeSpelledText(pages: Pages): Values {
  const ends = new Uint32Array(pages.length + 1);
  const texts: Uint8Array[] = [];
  let size = 0;
  const codes = fill(newCodes(pages.length, pages.length), 0, pages, (page, into) => {
    readLengths(page, ends.subarray(size));
    texts.push(page.take());
    into.set(countFrom(size + 1, into.length));
    size += into.length;
  });
  const dictionary = fromByteDictionary({ bytes: joinBytes(texts), ends: ends.slice(0, size + 1) });
  return { type: "text", dictionary, codes };
}

/** Has `decode` write each page's values side by side, then moves them to the rows that they belong to. */
function fill<Cells extends Codes | Float64Array>(
  cells: Cells,
  absent: number,
  { data }: Pages,
  decode: (page: PageReader, into: Cells) => void,
): Cells {
  for (const [index, bytes] of data.entries()) {
    const page = new PageReader(bytes);
    const rows = cells.subarray(index * PAGE_ROWS, (index + 1) * PAGE_ROWS);
    const present = readLevels(page);
    let count = present ? 0 : rows.length;
    if (present) for (let row = 0; row < rows.length; row++) count += bitAt(present, row);
    decode(page, rows.subarray(0, count) as Cells);
    if (!present) continue;
    for (let row = rows.length - 1; row >= 0; row--)
      rows[row] = bitAt(present, row) ? (rows[--count] ?? 0) : absent;
  }
  return cells;
}
