import { Problem } from "#lib/problem";

export type Chunks = AsyncIterable<Uint8Array>;

/** Passes chunks on, and throws a 413 once there are more than `limit` bytes. */
export async function* limited(chunks: Chunks, limit: number): Chunks {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) throw tooLarge(limit);
    yield chunk;
  }
}

/** Is told that so many of a body's bytes are in memory at once, and throws if there is no room for them. */
export type Hold = (bytes: number) => void;

/** Passes on chunks that will all stay in memory, or the first `most` bytes of them. */
export async function* gathered(chunks: Chunks, hold: Hold, most = Infinity): Chunks {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    hold(Math.min(bytes, most));
    yield chunk;
  }
}

export function tooLarge(limit: number): Problem {
  return new Problem(413, `body: is over ${limit} bytes, as sent or decompressed. Send it in smaller parts.`);
}

export async function readWhole(chunks: Chunks): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return join(parts);
}

export interface Peeked {
  /** At least the bytes asked for, unless it is the whole body. */
  head: Buffer;
  isWhole: boolean;
  /** The whole body again, head included. */
  chunks: Chunks;
}

/** Looks at the start of a body without using it up. */
export async function peek(chunks: Chunks, bytes: number): Promise<Peeked> {
  const rest = chunks[Symbol.asyncIterator]();
  const parts: Uint8Array[] = [];
  let isWhole = false;
  for (let length = 0; length < bytes && !isWhole; ) {
    const next = await rest.next();
    if (next.done) isWhole = true;
    else parts.push(next.value);
    length += next.value?.length ?? 0;
  }
  const head = join(parts);
  async function* again(): Chunks {
    yield head;
    if (!isWhole) yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head, isWhole, chunks: again() };
}

export function* piecesOf(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

function join(parts: Uint8Array[]): Buffer {
  const [only] = parts;
  return only && parts.length === 1 ? asBuffer(only) : Buffer.concat(parts);
}

export const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** A body that is already whole, for what takes chunks. */
export async function* chunksOf(bytes: Uint8Array): Chunks {
  yield bytes;
}
