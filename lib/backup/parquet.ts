import { gunzipSync } from "node:zlib";
import { parquetMetadata } from "hyparquet";
import { z } from "zod";
import { describeColumns } from "#lib/blocks/source";
import { expand } from "#lib/columns/coded";
import { toCompactColumn } from "#lib/columns/select";
import { sizeOfTable, type Table } from "#lib/columns/table";
import { tooLarge } from "#lib/formats/body/bytes";
import { Problem } from "#lib/problem";
import { type ByteRange, LAYOUT_KEY, LAYOUT_VERSION, PAGE_ROWS } from "#lib/segments/layout";
import { decodeColumn } from "#lib/segments/parquet/decode-column";
import { writeSegment } from "#lib/segments/write";
import { MAX_BACKUP_FILE_BYTES, MAX_SEGMENT_EVENTS, MAX_SLICE_FIELDS } from "#schemas/limits";

const range = z.tuple([z.int().min(0), z.int().min(0)]);

const layout = z.object({
  columns: z
    .array(
      z.object({
        role: z.enum(["field", "timestamp", "rare"]),
        name: z.string(),
        type: z.enum(["text", "number", "boolean"]),
        dictionary: z.object({ at: range, size: z.int().min(0).max(MAX_SEGMENT_EVENTS) }).optional(),
        pages: z.array(range),
      }),
    )
    .max(MAX_SLICE_FIELDS),
});

/** Events as a segment holds them, but with their ids spelled out in the column `id`. */
export function toParquet(copies: Table): Uint8Array {
  return writeSegment(describeColumns(copies), copies.timestamps.length).bytes;
}

/** Reads what `toParquet` wrote, in bounded memory whatever the bytes are. The table has yet to be checked. */
export function fromParquet(file: Uint8Array): Table {
  try {
    return read(file);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(400, "body: is damaged, or is not a Parquet file that an export wrote");
  }
}

function read(file: Uint8Array): Table {
  const footer = parquetMetadata(Uint8Array.from(file).buffer);
  const described = JSON.parse(footer.key_value_metadata?.find(({ key }) => key === LAYOUT_KEY)?.value ?? "");
  if (described.version > LAYOUT_VERSION)
    throw new Problem(400, "body: is from a newer Headland. Upgrade this one");
  const length = z.int().min(1).max(MAX_SEGMENT_EVENTS).parse(Number(footer.num_rows));

  let room = MAX_BACKUP_FILE_BYTES;
  const spend = (bytes: number) => {
    room -= bytes;
    if (room <= 0) throw tooLarge(MAX_BACKUP_FILE_BYTES);
  };
  const unpack = ([offset, bytes]: ByteRange) => {
    const page = new Uint8Array(gunzipSync(file.subarray(offset, offset + bytes), { maxOutputLength: room }));
    spend(page.length);
    return page;
  };

  const table: Table = { timestamps: new Float64Array(), columns: [] };
  for (const column of layout.parse(described).columns) {
    const { role, name, dictionary, pages } = column;
    if (pages.length !== Math.ceil(length / PAGE_ROWS)) throw new Error("A column lacks pages.");
    const decoded = decodeColumn(column, {
      dictionary: dictionary && unpack(dictionary.at),
      data: pages.map(unpack),
      length,
    });
    const values = decoded.type === "coded" ? expand(decoded) : decoded;
    if (role === "timestamp" && values.type === "number") table.timestamps = values.numbers;
    else if (role === "rare") table.rare = { name, values };
    else table.columns.push(toCompactColumn(name, values));
    if (sizeOfTable(table) > MAX_BACKUP_FILE_BYTES) throw tooLarge(MAX_BACKUP_FILE_BYTES);
  }
  if (table.timestamps.length !== length) throw new Error("The file has no times.");
  return table;
}
