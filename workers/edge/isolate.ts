import { systemClock } from "#lib/clock";
import { EventBuffer } from "#lib/edge/event-buffer";
import { GroupPurges } from "#lib/edge/group-purges";
import type { Context } from "#lib/edge/proxy/context";
import { HotEntries } from "#lib/edge/proxy/hot-entries";
import { Lookups } from "#lib/edge/proxy/lookups";
import { MemoryBudget } from "#lib/edge/proxy/memory-budget";
import { Suspects } from "#lib/edge/proxy/suspects";
import { Turnstiles } from "#lib/edge/proxy/turnstiles";
import { TagWatch } from "#lib/edge/tag-watch";
import type { Topology } from "#lib/edge/topology";
import { MAX_BACKLOG_BYTES, MAX_RECORDING_BYTES } from "#schemas/limits";

// What the requests of one isolate share. None of it holds a stream or a stub, or waits without a deadline.
const hot = new HotEntries();
const lookups = new Lookups(systemClock);
const recordings = new MemoryBudget(MAX_RECORDING_BYTES);
const backlogs = new MemoryBudget(MAX_BACKLOG_BYTES);
const suspects = new Suspects();
const turnstiles = new Turnstiles(systemClock);
export const events = new EventBuffer();
export const groupPurges = new GroupPurges(systemClock);
export const tagWatch = new TagWatch();

export function contextOf(env: Context["env"], ctx: ExecutionContext, topology: Topology): Context {
  const waitUntil = (work: Promise<unknown>) => ctx.waitUntil(work);
  return { env, topology, hot, lookups, recordings, backlogs, suspects, turnstiles, waitUntil };
}
