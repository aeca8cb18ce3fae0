import { systemClock, within } from "#lib/clock";
import { NODE_TIMEOUT_MS } from "#schemas/limits";
import type { Unanswered } from "./consult.ts";
import type { Context } from "./context.ts";
import { pass } from "./pass.ts";
import type { Served } from "./reply.ts";
import { hitStatus, serveStored } from "./stored.ts";
import { discard } from "./streams.ts";
import type { Visit } from "./visit.ts";

/** Asks the origin while a node is still silent. The first to give a page wins, and an error is a last resort. */
export async function raceOrigin(
  context: Context,
  visit: Visit,
  { detail, late }: Unanswered,
): Promise<Served> {
  const passing = pass(context, visit, { fwd: "bypass", detail });
  const fromOrigin = passing.then(
    (served) => (served.response.status < 500 ? served : undefined),
    () => undefined,
  );
  const hit = await Promise.race([
    late.then((hit) => hit ?? fromOrigin.then(() => undefined)),
    fromOrigin.then((served) => (served ? undefined : within(systemClock, NODE_TIMEOUT_MS, late))),
  ]);
  const served = hit && (await serveStored(context, visit, hit, hitStatus(hit)));
  if (!served) return passing;
  context.waitUntil(passing.then(({ response }) => discard(response.body)).catch(() => {}));
  return served;
}
