import { constants, crc32, gunzipSync } from "node:zlib";
import { Gunzip } from "fflate";
import { type Chunks, peek, piecesOf } from "./bytes.ts";
import { undecodable } from "./undecodable.ts";

/** The runtime's own inflater is the faster, but takes only a whole body. These bound what it is given and gives. */
const NATIVE_INPUT_BYTES = 1024 * 1024;
const NATIVE_OUTPUT_BYTES = 4 * 1024 * 1024;

/** Deflate expands at most 1,032 times, so one step gives no more than about 8 MB. */
const STEP_BYTES = 8 * 1024;

/** Input that gives no output for this long is a header without an end, which the inflater would hoard. */
const MAX_SILENT_BYTES = 256 * 1024;

const TRAILER_BYTES = 8;

/** Inflates gzip of one member or many, in bounded memory, and checks each member's checksum. */
export async function* gunzip(compressed: Chunks): Chunks {
  const { head, isWhole, chunks } = await peek(compressed, NATIVE_INPUT_BYTES);
  const small = isWhole ? gunzipIfSmall(head) : undefined;
  if (small) return yield small;
  const inflater = new Inflater();
  for await (const chunk of chunks) {
    for (const piece of piecesOf(chunk, STEP_BYTES)) yield* inflater.push(piece, false);
  }
  yield* inflater.push(new Uint8Array(0), true);
}

export const isGzip = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** What the start of a body holds, inflated if it is gzip. Nothing if it is broken or gives over `limit` bytes. */
export function plainStart(start: Buffer, limit: number): Buffer {
  if (!isGzip(start)) return start;
  try {
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: limit });
  } catch {
    return Buffer.alloc(0);
  }
}

function gunzipIfSmall(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return gunzipSync(bytes, { maxOutputLength: NATIVE_OUTPUT_BYTES });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw undecodable("gzip", error);
  }
}

class Inflater {
  readonly #gunzip = new Gunzip((bytes) => this.#take(bytes));
  #output: Uint8Array[] = [];
  /** The last of the input, in which a member's trailer is found. */
  #recent = Buffer.alloc(0);
  #inputBytes = 0;
  #silentBytes = 0;
  #checksum = 0;

  constructor() {
    this.#gunzip.onmember = (start) => this.#endMember(start);
  }

  push(piece: Uint8Array, isLast: boolean): Uint8Array[] {
    this.#recent = Buffer.concat([this.#recent.subarray(-STEP_BYTES), piece]);
    this.#inputBytes += piece.length;
    this.#silentBytes += piece.length;
    this.#output = [];
    try {
      this.#gunzip.push(piece, isLast);
      if (isLast) this.#endMember(this.#inputBytes);
      if (this.#silentBytes > MAX_SILENT_BYTES) throw new Error("it holds no data");
    } catch (error) {
      throw undecodable("gzip", error);
    }
    return this.#output;
  }

  #take(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#silentBytes = 0;
    this.#checksum = crc32(bytes, this.#checksum);
    this.#output.push(bytes);
  }

  #endMember(end: number): void {
    const trailer = this.#recent.length - (this.#inputBytes - end) - TRAILER_BYTES;
    if (trailer < 0 || this.#recent.readUInt32LE(trailer) !== this.#checksum) {
      throw new Error("it is cut short, or its checksum is wrong");
    }
    this.#checksum = 0;
  }
}
