import { peek } from "#lib/formats/body/bytes";
import { isGzip, plainStart } from "#lib/formats/body/gzip";
import { keyInDsn, readHeader } from "#lib/formats/sentry/envelope";
import { Problem } from "#lib/problem";
import { MAX_HELD_BODY_BYTES } from "#schemas/limits";
import { withSentBody } from "../http/body.ts";
import type { KeyPlace } from "../http/endpoint.ts";

/** Enough for an envelope's first line. */
const HEADER_BYTES = 16 * 1024;
/** The same in gzip, as Node's SDK sends a large one, and the most that those can inflate to. */
const GZIPPED_HEADER_BYTES = 2 * 1024;
const INFLATED_BYTES = 1032 * GZIPPED_HEADER_BYTES;

export const sentryKey: KeyPlace = {
  read: async (request) => keysOf(request)[0] ?? (await keyInBody(request)),
  isPublic: true,
  missing: { status: 403, detail: "Use the sentryDsn of an ingest-only key as the DSN." },
};

export function checkKeysAgree(request: Request, dsn: unknown): void {
  if (new Set([...keysOf(request), keyInDsn(dsn) ?? []].flat()).size <= 1) return;
  throw new Problem(400, "The address, X-Sentry-Auth and the envelope's dsn name different keys.");
}

function keysOf({ url, headers }: Request): string[] {
  const auth = headers.get("x-sentry-auth") ?? headers.get("authorization") ?? "";
  const keys = [new URL(url).searchParams.get("sentry_key"), /\bsentry_key=([^\s,]+)/.exec(auth)?.[1]];
  return keys.flatMap((key) => key || []);
}

/** A site that relays its pages' envelopes through a tunnel sends the key only in their first line. */
async function keyInBody(request: Request): Promise<string | undefined> {
  const copy = request.clone() as Request;
  try {
    const { head } = await withSentBody(copy, MAX_HELD_BODY_BYTES, (sent) => peek(sent, HEADER_BYTES));
    const start = isGzip(head) ? head.subarray(0, GZIPPED_HEADER_BYTES) : head;
    return keyInDsn(readHeader(plainStart(start, INFLATED_BYTES))?.dsn);
  } finally {
    // Left open, the copy would hold on to all that the handler reads. This settles only once that has ended.
    copy.body?.cancel().catch(() => {});
  }
}
