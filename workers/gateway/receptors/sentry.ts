import { z } from "zod";
import { type Envelope, readEnvelope, readStored } from "#lib/formats/sentry/envelope";
import { categoriesOf, decodeSentry, identityOf } from "#lib/formats/sentry/index";
import { deliver } from "#lib/ingest/deliver";
import { Problem, toProblem } from "#lib/problem";
import type { IngestReceipt } from "#schemas/event";
import { MAX_HELD_BODY_BYTES } from "#schemas/limits";
import { readBody } from "../http/body.ts";
import { endpoint } from "../http/endpoint.ts";
import { type Intake, onceFor } from "./identity.ts";
import { asHeader, refusalAs, rejectionHeaders } from "./replies.ts";
import { defaultsQuery } from "./request.ts";
import { checkKeysAgree, sentryKey } from "./sentry-key.ts";

const LIMITS = "x-sentry-rate-limits";
/** Seconds for which an SDK is told to hold back what Headland does not keep. */
const UNWANTED_SECONDS = 3600;
/** SDKs count a message as an error. One that meets the quota must not silence the errors that it has room for. */
const ERROR_PAUSE_SECONDS = 10;

const receptor = (name: string, mediaType: string, read: (body: Buffer) => Envelope) =>
  endpoint({
    method: "POST",
    path: `/api/{project}/${name}/`,
    summary: `Sentry's ${name} endpoint. The key alone says where events go`,
    access: ["ingest"],
    keyPlace: sentryKey,
    query: defaultsQuery,
    accepts: [mediaType],
    reply: z.object({ id: z.string().optional() }),
    refuse,
    async handle(input) {
      const envelope = read(await readBody(input.request, MAX_HELD_BODY_BYTES));
      checkKeysAgree(input.request, envelope.header.dsn);
      const receipt = await receive(input, envelope);
      const { event_id: id } = envelope.header;
      const unwanted = rateLimits(categoriesOf(envelope, false), UNWANTED_SECONDS);
      const headers = { ...rejectionHeaders("item", receipt), ...unwanted };
      return Response.json(typeof id === "string" ? { id } : {}, { headers });
    },
  });

export const sentry = [
  receptor("envelope", "application/x-sentry-envelope", readEnvelope),
  receptor("store", "application/json", readStored),
];

async function receive(input: Intake, envelope: Envelope): Promise<IngestReceipt> {
  const { query, caller } = input;
  // A DSN stands for a project, as a key does here.
  const defaults = { dataset: query.dataset || "sentry", service: query.service || caller.grant?.name };
  try {
    // One event may be sent to several projects, and is a retry in none.
    const delivery = onceFor("sentry", { ...input, query: defaults }, identityOf(envelope));
    return await deliver([decodeSentry(envelope, defaults)], delivery);
  } catch (thrown) {
    const { status, message, document } = toProblem(thrown, caller.tenant);
    throw new Problem(status, message, { ...document, categories: categoriesOf(envelope, true) });
  }
}

function refuse(problem: Problem): Response {
  const { status, detail, retryAfter = 60, categories } = problem.document;
  const limits = Array.isArray(categories)
    ? rateLimits(categories, retryAfter)
    : { [LIMITS]: `${retryAfter}::key` };
  return refusalAs(
    problem,
    { detail },
    { "x-sentry-error": asHeader(detail), ...(status === 429 && limits) },
  );
}

function rateLimits(categories: string[], seconds: number): Record<string, string> {
  const limits = categories.map((category) => {
    const pause = category === "error" ? Math.min(seconds, ERROR_PAUSE_SECONDS) : seconds;
    return `${pause}:${category}:key`;
  });
  return limits.length > 0 ? { [LIMITS]: limits.join(", ") } : {};
}
