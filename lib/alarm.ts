import { noteFault } from "#lib/journal/note";
import { LAG_NOTED_MS } from "#schemas/limits";

/** Makes sure that a Durable Object's alarm fires by some time. It never puts an earlier one back. */
export async function wakeBy(storage: DurableObjectStorage, time: number): Promise<void> {
  const current = await storage.getAlarm();
  if (current === null || current > time) await storage.setAlarm(time);
}

/** The platform makes six retries, 2 s apart and then twice as long each time. */
const RETRIES_BEFORE_RENEWAL = 4;

/**
 * Whether the platform will soon drop an alarm for good. A handler catches its own errors, but not a restart or the
 * end of its memory or CPU time. So each asks this first, and then does nothing but `renew`.
 */
export function isRunningOut(info: AlarmInvocationInfo | undefined): boolean {
  return (info?.retryCount ?? 0) >= RETRIES_BEFORE_RENEWAL;
}

/** Puts a new alarm, which has all its tries, in place of the one that is running. */
export function renew({ id, storage }: DurableObjectState): Promise<void> {
  // What the earlier tries noted died with them. A tenant's objects have names that begin with it.
  const [, workspace, environment] = /^([^/]+)\/([^/]+)/.exec(id.name ?? "") ?? [];
  const cause = new Error(`The alarm of ${id.name ?? id} keeps failing.`);
  noteFault("storage", "An object's work keeps taking it down.", cause, { workspace, environment });
  return storage.setAlarm(Date.now() + 1);
}

/**
 * How late some work is. If it is very late, its alarm may have been dropped while the object could not
 * start or write, so this sets it again.
 */
export async function overdueSince(storage: DurableObjectStorage, dueAt: number): Promise<number> {
  const overdueMs = Math.max(0, Date.now() - dueAt);
  if (overdueMs > LAG_NOTED_MS) await wakeBy(storage, Date.now());
  return overdueMs;
}
