import { brotliDecompressSync, inflateRawSync, inflateSync } from "node:zlib";
import { Problem } from "#lib/problem";
import { MAX_HELD_BODY_BYTES } from "#schemas/limits";
import { type Chunks, gathered, type Hold, limited, peek, readWhole, tooLarge } from "./bytes.ts";
import { gunzip } from "./gzip.ts";
import { undecodable } from "./undecodable.ts";
import { unzstd } from "./zstd.ts";

type Decoder = (chunks: Chunks, hold: Hold) => Chunks;
type WholeDecoder = (bytes: Buffer, options: { maxOutputLength: number }) => Uint8Array;

const DECODERS = new Map<string, Decoder>([
  ["gzip", gunzip],
  ["x-gzip", gunzip],
  ["deflate", whole("deflate", inflate)],
  ["br", whole("brotli", brotliDecompressSync)],
  ["zstd", whole("zstd", unzstd)],
]);

/** Signatures that no text starts with, for senders that leave out `Content-Encoding`. */
const SIGNATURES = [
  { encoding: "gzip", bytes: [0x1f, 0x8b, 0x08] },
  { encoding: "zstd", bytes: [0x28, 0xb5, 0x2f, 0xfd] },
  { encoding: "zip", bytes: [0x50, 0x4b, 0x03, 0x04] },
];

/** Undoes a `Content-Encoding`. `limit` bounds the bytes both before and after. */
export async function decompress(
  body: Chunks,
  contentEncoding: string | null,
  limit: number,
  hold: Hold = () => {},
): Promise<Chunks> {
  const { head, chunks } = await peek(limited(body, limit), 4);
  const declared = contentEncoding
    ?.trim()
    .toLowerCase()
    .replace(/^identity$/, "");
  const encoding =
    declared || SIGNATURES.find(({ bytes }) => bytes.every((byte, at) => head[at] === byte))?.encoding;
  if (!encoding || head.length === 0) return chunks;
  const decode = DECODERS.get(encoding);
  if (!decode)
    throw new Problem(415, `Content-Encoding: ${encoding} is not supported. Use gzip, deflate, br or zstd.`);
  return eachHeld(limited(decode(chunks, hold), limit), hold);
}

/** A few bytes can inflate to a chunk of megabytes, which stays until all its events are stored. */
async function* eachHeld(chunks: Chunks, hold: Hold): Chunks {
  for await (const chunk of chunks) {
    hold(chunk.length);
    yield chunk;
  }
}

/** HTTP's deflate has a zlib header, which some senders leave off. */
function inflate(...[bytes, options]: Parameters<WholeDecoder>): Uint8Array {
  const hasHeader =
    bytes.length >= 2 && (bytes.readUInt8(0) & 0x0f) === 8 && bytes.readUInt16BE(0) % 31 === 0;
  return (hasHeader ? inflateSync : inflateRawSync)(bytes, options);
}

/** The runtime's streams for these formats inflate all that they are given at once, so they bound nothing. */
function whole(format: string, decode: WholeDecoder): Decoder {
  return async function* (chunks, hold) {
    const bytes = await readWhole(gathered(limited(chunks, MAX_HELD_BODY_BYTES), hold));
    try {
      yield decode(bytes, { maxOutputLength: MAX_HELD_BODY_BYTES });
    } catch (error) {
      throw error instanceof RangeError ? tooLarge(MAX_HELD_BODY_BYTES) : undecodable(format, error);
    }
  };
}
