import { Lanes } from "#lib/admission/lanes";
import { systemClock } from "#lib/clock";
import type { Tenant } from "#schemas/common";
import { EVENT_LANES, MAX_SLICE_BYTES, QUERY_LANES } from "#schemas/limits";
import type { Endpoint, Exchange } from "./endpoint.ts";

/** What a request costs apart from its body, as the bytes that take as long to decode and store. */
const REQUEST_BYTES = 8 * 1024;

/** About how many times as large a compressed body of events turns out to be. */
const INFLATION = 8;

/** A body of unknown length is most often a small one, from a client that does not trouble to count it. */
const UNKNOWN_BYTES = 16 * 1024;

// These are apart, so that a workspace can still look at a flood of its own events.
const events = new Lanes("events", EVENT_LANES, systemClock);
const queries = new Lanes("queries", QUERY_LANES, systemClock);

export function isReceptor({ accepts, access }: Endpoint): boolean {
  return accepts !== undefined && typeof access !== "string" && access.includes("ingest");
}

/** The routes that read telemetry. Those that read configuration take the admin scope too. */
function isRead({ access }: Endpoint): boolean {
  return typeof access !== "string" && access.every((scope) => scope === "read");
}

/**
 * Refuses events or a read, with the body unread, if their workspace is too far behind. A read then waits for its
 * turn. Other requests, such as purges and changes of configuration, never wait.
 */
export async function awaitAdmission(
  { ctx }: Exchange,
  endpoint: Endpoint,
  { workspace }: Tenant,
): Promise<void> {
  if (isReceptor(endpoint)) return events.checkRoom(workspace);
  if (!isRead(endpoint)) return;
  queries.checkRoom(workspace);
  await queries.turn(workspace, 1, ctx);
}

/** Gives the function that waits for the turn of a request's next slice. Only the first can be refused. */
export function turnsOf(
  { request, ctx }: Pick<Exchange, "request" | "ctx">,
  { workspace }: Tenant,
): () => Promise<void> {
  let turns = 0;
  return async () => {
    if (turns++ > 0) return events.turn(workspace, MAX_SLICE_BYTES, ctx);
    // Others may have joined the lane while the body arrived.
    events.checkRoom(workspace);
    return events.turn(workspace, firstSliceBytes(request), ctx);
  };
}

function firstSliceBytes({ headers }: Request): number {
  const sent = Number(headers.get("content-length")) || UNKNOWN_BYTES;
  return Math.min(REQUEST_BYTES + sent * (headers.has("content-encoding") ? INFLATION : 1), MAX_SLICE_BYTES);
}
