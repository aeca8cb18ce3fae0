import { systemClock, within } from "#lib/clock";
import { type Chunks, limited, readWhole, tooLarge } from "#lib/formats/body/bytes";
import { decompress } from "#lib/formats/body/decompress";
import { Problem } from "#lib/problem";
import { MAX_BODY_STALL_MS } from "#schemas/limits";
import { SECOND } from "#schemas/time";
import { held, holdOf, holdsShare } from "./held-bodies.ts";

/** Left to itself, the runtime hands a body over 4 KB at a time, and each step costs several promises. */
const READ_BYTES = 128 * 1024;

/** Gives `use` the body, decompressed. `limit` bounds its bytes both before and after. */
export function withBody<T>(request: Request, limit: number, use: (body: Chunks) => Promise<T>): Promise<T> {
  return withSentBody(request, limit, async (sent) => use(await decompressed(request, sent, limit)));
}

/** The whole body, decompressed. */
export function readBody(request: Request, limit: number): Promise<Buffer> {
  return withBody(request, limit, (body) => readWhole(held(request, body)));
}

/** The whole body, as it was sent. */
export async function readSentBody(request: Request, limit: number): Promise<Buffer> {
  const length = Number(request.headers.get("content-length"));
  if (length > 0 && length <= Math.min(limit, READ_BYTES))
    return Buffer.from(await request.arrayBuffer().catch(cutOff));
  return withSentBody(request, limit, (sent) => readWhole(held(request, limited(sent, limit))));
}

/** Gives `use` the body as it was sent, for a hash or a signature. */
export async function withSentBody<T>(
  request: Request,
  limit: number,
  use: (sent: Chunks) => Promise<T>,
): Promise<T> {
  const length = Number(request.headers.get("content-length"));
  const reader = request.body?.getReader({ mode: "byob" });
  try {
    if (length > limit) throw tooLarge(limit);
    return await use(read(request, reader, length > 0 ? Math.min(length + 1, READ_BYTES) : READ_BYTES));
  } finally {
    reader?.releaseLock();
  }
}

export function decompressed(
  request: Request,
  sent: Chunks,
  limit: number,
  encoding = request.headers.get("content-encoding"),
): Promise<Chunks> {
  return decompress(sent, encoding, limit, holdOf(request));
}

async function* read(request: Request, reader: ReadableStreamBYOBReader | undefined, size: number): Chunks {
  while (reader) {
    const reading = reader.readAtLeast(size, new Uint8Array(size)).catch(cutOff);
    const result = await (holdsShare(request) ? within(systemClock, MAX_BODY_STALL_MS, reading) : reading);
    if (!result) {
      await reader.cancel();
      throw new Problem(408, `body: stopped arriving for ${MAX_BODY_STALL_MS / SECOND} s`);
    }
    const { value } = result;
    if (value?.length) yield value;
    if (!value || value.length < size) return;
  }
}

function cutOff(): never {
  throw new Problem(400, "body: the connection closed before it had all arrived");
}
