import { createHash } from "node:crypto";
import { type Peeked, peek } from "#lib/formats/body/bytes";
import { decodeText } from "#lib/formats/body/text";
import { decodeLogpush } from "#lib/formats/cloudflare/logpush";
import { namesIn, type Own } from "#lib/formats/cloudflare/own";
import { decodeTail } from "#lib/formats/cloudflare/tail";
import { isTestUpload } from "#lib/formats/cloudflare/test-upload";
import { deliver } from "#lib/ingest/deliver";
import { ingestReceipt } from "#schemas/event";
import { MAX_STREAMED_BODY_BYTES as LIMIT, MAX_LOGPUSH_HASHED_BYTES } from "#schemas/limits";
import { decompressed, withBody, withSentBody } from "../http/body.ts";
import { type Exchange, endpoint } from "../http/endpoint.ts";
import { held } from "../http/held-bodies.ts";
import { publicUrl } from "../http/public-url.ts";
import { onceFor } from "./identity.ts";
import { requireSome } from "./replies.ts";
import { defaultsQuery, deliveryOf } from "./request.ts";

/** Enough of an upload to hold its first line's names. */
const FIRST_LINE_BYTES = 32 * 1024;
/** A job may leave out every id and time, and then two batches can have the same bytes. */
const ID_OR_TIME = /(?:RayID|Timestamp|TimestampMs|Datetime|When)"\s*:/;

export function ownOf(exchange: Exchange): Own {
  return { workers: namesIn(exchange.env.OWN_WORKERS), host: new URL(publicUrl(exchange)).hostname };
}

/** Answers 200 even if every line is rejected: a refusal is sent again for a day, and then stops the job. */
export const logpush = endpoint({
  method: "POST",
  path: "/v1/logpush",
  summary: "Take a Cloudflare Logpush job of any dataset",
  access: ["ingest"],
  query: defaultsQuery,
  accepts: ["application/x-ndjson"],
  reply: ingestReceipt,
  handle: (input) =>
    withSentBody(input.request, LIMIT, async (chunks) => {
      const sent = await peek(
        held(input.request, chunks, MAX_LOGPUSH_HASHED_BYTES),
        MAX_LOGPUSH_HASHED_BYTES,
      );
      // Gzip is known by its bytes, since the test upload can be plain under a header that says otherwise.
      const encoding = input.request.headers.get("content-encoding")?.replace(/^gzip$/i, "") ?? null;
      const body = await peek(
        await decompressed(input.request, sent.chunks, LIMIT, encoding),
        FIRST_LINE_BYTES,
      );
      const options = { ...input.query, own: ownOf(input) };
      const records = isTestUpload(body.head) ? [] : decodeLogpush(decodeText(body.chunks), options);
      const isUnique = ID_OR_TIME.test(body.head.toString("latin1", 0, FIRST_LINE_BYTES));
      const mark = markOf(sent, input.request.headers.get("content-length"));
      return deliver(
        records,
        isUnique ? onceFor("logpush", input, mark) : deliveryOf("logpush", input, mark),
      );
    }),
});

/** What a retry repeats: the whole upload, or the start and the length of one that is too large to hold. */
function markOf({ head, isWhole }: Peeked, length: string | null): Uint8Array | undefined {
  if (isWhole) return head;
  const start = createHash("sha256").update(head.subarray(0, MAX_LOGPUSH_HASHED_BYTES)).digest("hex");
  return length ? Buffer.from(`${length} ${start}`) : undefined;
}

export const workersTail = endpoint({
  method: "POST",
  path: "/v1/workers-tail",
  summary: "Send the items that a Tail Worker was given",
  access: ["ingest"],
  query: defaultsQuery,
  accepts: ["application/json", "application/x-ndjson"],
  statuses: [202],
  reply: ingestReceipt,
  async handle(input) {
    const delivery = deliveryOf("workers-tail", input);
    const options = { ...input.query, own: ownOf(input) };
    return requireSome(
      await withBody(input.request, LIMIT, (body) =>
        deliver(decodeTail(decodeText(body), options), delivery),
      ),
    );
  },
});
