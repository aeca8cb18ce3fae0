import { createHash } from "node:crypto";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readWhole } from "#lib/formats/body/bytes";
import { decompress } from "#lib/formats/body/decompress";
import { Problem } from "#lib/problem";
import { MAX_HELD_BODY_BYTES } from "#schemas/limits";
import { chunked, mangle, SEEDED } from "#tests/support/ingest";

const open = async (body, encoding, sizes?, limit = 1e8) =>
  readWhole(await decompress(chunked(body, sizes), encoding, limit));
const refusal = (status, detail) => ({ status, message: expect.stringMatching(detail) });

const TEXT = "one line\nand another\n";
/** Members that compress so badly that together they are inflated as a stream. */
const parts = Array.from({ length: 3 }, (_, part) =>
  Array.from({ length: 14_000 }, (_, n) => createHash("sha256").update(`${part} ${n}`).digest("hex")).join(
    "\n",
  ),
);
/** `TEXT` twenty times, as the `zstd` command compresses it: one frame with a checksum. */
const ZSTD = Buffer.from("KLUv/QRY5QAAqG9uZSBsaW5lCmFuZCBhbm90aGVyCgEAGVGdTMghjgU=", "base64");
const SKIPPABLE_FRAME = Buffer.of(0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7);
/** A zstd frame of blocks that each repeat one byte 128 KiB times. */
const zstdRuns = (blocks) => Buffer.from(`28b52ffd0058${"02001061".repeat(blocks - 1)}03001061`, "hex");
const large = Buffer.concat([...parts, ""].map((part) => gzipSync(part)));

test.each([
  ["nothing", "", "gzip", ""],
  ["identity", TEXT, "identity", TEXT],
  ["gzip", gzipSync(TEXT), "GZIP", TEXT],
  ["undeclared gzip", gzipSync(TEXT), null, TEXT],
  ["concatenated gzip", Buffer.concat([gzipSync(TEXT), gzipSync(TEXT)]), "gzip", TEXT + TEXT],
  ["deflate", deflateSync(TEXT), "deflate", TEXT],
  ["deflate with no header", deflateRawSync(TEXT), "deflate", TEXT],
  ["brotli", brotliCompressSync(TEXT), "br", TEXT],
  ["zstd", ZSTD, "zstd", TEXT.repeat(20)],
  ["undeclared zstd of several frames", Buffer.concat([ZSTD, SKIPPABLE_FRAME, ZSTD]), null, TEXT.repeat(40)],
  ["zstd of several blocks", zstdRuns(3), "zstd", "a".repeat(3 * 131_072)],
])("%s", async (_, body, encoding, expected) => {
  expect(String(await open(body, encoding, [1]))).toBe(expected);
});

test("a large gzip body of several members is streamed, wherever the chunks end", async () => {
  const firstMember = gzipSync(parts[0]).length + gzipSync(parts[1]).length + gzipSync(parts[2]).length;
  for (const sizes of [[65_536], [firstMember - 9, 1, 2, 3, 4, 5, 6], [firstMember, 3]]) {
    expect(String(await open(large, "gzip", sizes)) === parts.join("")).toBe(true);
  }
});

test.each([
  ["text said to be gzip", TEXT, "gzip", refusal(400, /not valid gzip/)],
  ["a cut small body", gzipSync(TEXT).subarray(0, -3), "gzip", refusal(400, /not valid gzip/)],
  ["a cut large body", large.subarray(0, -5000), "gzip", refusal(400, /not valid gzip/)],
  ["a cut trailer", large.subarray(0, -22), "gzip", refusal(400, /not valid gzip/)],
  [
    "a wrong checksum",
    mangle(large, null, [[large.length - 26, large.at(-26) ^ 1]]),
    "gzip",
    refusal(400, /checksum/),
  ],
  [
    "an endless header",
    Buffer.concat([Buffer.of(31, 139, 8, 8), Buffer.alloc(2e6, 1)]),
    null,
    refusal(400, /no data/),
  ],
  ["cut brotli", brotliCompressSync(TEXT).subarray(0, -2), "br", refusal(400, /not valid brotli/)],
  ["cut zstd", ZSTD.subarray(0, -2), "zstd", refusal(400, /not valid zstd.*cut short/)],
  ["text after zstd", Buffer.concat([ZSTD, Buffer.from(TEXT)]), "zstd", refusal(400, /not valid zstd/)],
  [
    "zstd of endless frames",
    Buffer.concat(Array(10_001).fill(SKIPPABLE_FRAME)),
    "zstd",
    refusal(400, /frames/),
  ],
  ["a zstd frame past the limit", zstdRuns(200), "zstd", refusal(413, /is over/)],
  [
    "zstd frames that together pass it",
    Buffer.concat([192, 1].map(zstdRuns)),
    "zstd",
    refusal(413, /is over/),
  ],
  ["an unknown encoding", TEXT, "compress", refusal(415, /compress is not supported/)],
])("%s is refused", async (_, body, encoding, expected) => {
  await expect(open(body, encoding)).rejects.toMatchObject(expected);
});

test("a body that expands past the limit is refused, a bounded step at a time", async () => {
  const zeros = Buffer.alloc(MAX_HELD_BODY_BYTES + 1);
  await expect(open(deflateSync(zeros), "deflate")).rejects.toMatchObject({ status: 413 });
  const steps = [];
  const read = async () => {
    for await (const chunk of await decompress(chunked(gzipSync(zeros)), "gzip", 2e7))
      steps.push(chunk.length);
  };
  await expect(read()).rejects.toMatchObject({ status: 413 });
  expect(Math.max(...steps)).toBeLessThan(9e6);
});

test.each([
  ["gzip", gzipSync, 3e6],
  ["gzip", gzipSync, 2e7],
  ["deflate", deflateSync, 3e6],
])("what %s inflates to at once is declared before it is given out", async (encoding, compress, bytes) => {
  const [declared, given] = [[], []];
  const body = chunked(compress(Buffer.alloc(bytes)));
  for await (const { length } of await decompress(body, encoding, 1e8, (held) => declared.push(held)))
    given.push([length, declared.at(-1)]);
  expect(given.filter(([length, held]) => length !== held)).toEqual([]);
  expect(Math.max(...declared)).toBeGreaterThan(2e6);
});

test("mutated gzip gives the original or a refusal", () =>
  fc.assert(
    fc.asyncProperty(fc.tuple(fc.nat(), fc.nat(255)), fc.boolean(), async (change, isLarge) => {
      const [body, text] = isLarge ? [large, parts.join("")] : [gzipSync(TEXT), TEXT];
      const result = await open(mangle(body, null, [change]), "gzip").catch((error) => error);
      expect(result instanceof Problem || String(result) === text).toBe(true);
    }),
    { ...SEEDED, numRuns: 30 },
  ));

test("cut and mutated zstd gives the original or a refusal", () =>
  fc.assert(
    fc.asyncProperty(fc.option(fc.nat()), fc.tuple(fc.nat(), fc.nat(255)), async (cut, change) => {
      const body = mangle(ZSTD, cut, [change]);
      const result = await open(body, "zstd").catch((error) => error);
      expect(result instanceof Problem || String(result) === TEXT.repeat(20) || body.length === 0).toBe(true);
    }),
    { ...SEEDED, numRuns: 300 },
  ));
