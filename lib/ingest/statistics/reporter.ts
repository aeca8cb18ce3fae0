import type { Background } from "#lib/background";
import { sleep } from "#lib/deadline";
import { type About, noteFault, noteRefusal } from "#lib/journal/note";
import { type MeterBindings, meterOf } from "#lib/quota/meter";
import type { Tenant } from "#schemas/common";
import type { Report } from "#schemas/source-statistics";
import { addToSource } from "./report.ts";

const FLUSH_MS = 1000;

interface Unsent {
  reports: Map<string, Report>;
  /** Until then a flush is on its way. It expires, since the request that promised it may be cut short. */
  flushPromisedUntil: number;
}

/** This isolate's reports, by environment. */
const unsent = new Map<string, Unsent>();

/** A reason may quote what was sent, so the system dataset gets only the status with which a refusal's begins. */
function noteTurnedAway({ refused, rejected, reasons }: Report, about: About): void {
  if (rejected > 0) noteRefusal("ingest", "Records were rejected.", rejected, about);
  if (refused === 0) return;
  const status = Number.parseInt(reasons.find(({ outcome }) => outcome === "refused")?.reason ?? "", 10);
  noteRefusal("ingest", "Requests to store events were refused.", refused, {
    ...about,
    status: status || undefined,
  });
}

/** Counts a report in its source's statistics. No request waits for it: an isolate sends their sum once a second. */
export function countReport(
  { env, ctx }: { env: MeterBindings; ctx: Background },
  { workspace, environment }: Tenant,
  source: string,
  report: Report,
): void {
  noteTurnedAway(report, { workspace, environment, operation: source });
  const waiting = unsent.get(environment) ?? { reports: new Map(), flushPromisedUntil: 0 };
  unsent.set(environment, waiting);
  addToSource(waiting.reports, source, report);
  if (Date.now() < waiting.flushPromisedUntil) return;
  waiting.flushPromisedUntil = Date.now() + 4 * FLUSH_MS;

  const flush = async () => {
    await sleep(FLUSH_MS);
    if (unsent.get(environment) !== waiting) return;
    unsent.delete(environment);
    await meterOf(env, { workspace, id: environment }).report(waiting.reports);
  };
  ctx.waitUntil(
    flush().catch((error) =>
      noteFault("ingest", "Some statistics of sources were lost.", error, { workspace, environment }),
    ),
  );
}
