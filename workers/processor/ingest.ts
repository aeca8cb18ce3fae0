import { RpcTarget, WorkerEntrypoint } from "cloudflare:workers";
import type { Background } from "#lib/background";
import { Config } from "#lib/config/reader";
import { assignIssues } from "#lib/errors/assign";
import { prepare } from "#lib/ingest/prepare";
import { applyRules } from "#lib/ingest/rules/index";
import { countReport } from "#lib/ingest/statistics/reporter";
import { reportOf } from "#lib/ingest/tally";
import { refuseSystemWorkspace } from "#lib/journal/reserved";
import { announcePoints } from "#lib/metrics/trends/announce";
import { Problem, settle } from "#lib/problem";
import { appendWithinQuota } from "#lib/quota/append";
import { meterOf } from "#lib/quota/meter";
import { resolveStacks } from "#lib/source-maps/resolve";
import type { EventBatch } from "#schemas/columns";
import type { Tenant } from "#schemas/common";
import type { JournalPage } from "#schemas/journal";
import type { Outcome } from "#schemas/problem";
import type { Appended, IngestService, IngestSession } from "#schemas/rpc/ingest";
import type { Env } from "./env.ts";
import { openStore } from "./store.ts";

/** The way into the event store, for the gateway and the edge. */
export class Ingest extends WorkerEntrypoint<Env> implements IngestService {
  async append(
    tenant: Tenant,
    batch: EventBatch,
    identity?: string,
    source?: string,
  ): Promise<Outcome<Appended>> {
    const now = Date.now();
    // The edge's events come a few at a time from many isolates, after the responses that they tell of.
    const isUnhurried = source === "edge";
    const outcome = await settle(() => {
      refuseSystemWorkspace(tenant);
      return takeIn(this.env, this.ctx, tenant, batch, { identity, now, isUnhurried });
    });
    if (source !== undefined)
      countReport({ env: this.env, ctx: this.ctx }, tenant, source, reportOf(batch, outcome, now));
    return outcome;
  }

  async open(tenant: Tenant): Promise<IngestSession> {
    return new Session(this, tenant);
  }

  note(page: JournalPage): Promise<void> {
    return this.env.JOURNAL.getByName("install").record(page);
  }
}

/** Scrubs and enriches a batch, applies the rules and the quota, and commits what is left. */
export async function takeIn(
  env: Env,
  ctx: Background,
  tenant: Tenant,
  batch: EventBatch,
  { identity, now, isUnhurried = false }: { identity?: string; now: number; isUnhurried?: boolean },
): Promise<Appended> {
  const config = new Config(env, ctx);
  const environment = await config.environment(tenant);
  if (!environment) throw new Problem(404, `There is no environment ${tenant.environment}.`);
  prepare(batch, now);
  const { kept, rows, dropped } = await applyRules(batch, await config.rules(environment), identity);
  if (rows.length === 0) return { expired: [], dropped };
  await assignIssues(kept, {
    rules: () => config.groupingRules(environment),
    resolve: (stacks) => resolveStacks(env, ctx, tenant, stacks),
  });
  await announcePoints(env, environment, kept, now);
  const store = openStore(env, ctx, environment);
  const quota = { environment, store, isUnhurried, meter: () => meterOf(env, environment) };
  const { expired, overQuota, overShare } = await appendWithinQuota(quota, kept, identity, now);
  const asSent = (places: number[] = []) => places.map((place) => rows[place] ?? 0);
  return { expired: asSent(expired), overQuota: asSent(overQuota), overShare: asSent(overShare), dropped };
}

class Session extends RpcTarget implements IngestSession {
  readonly #ingest: Ingest;
  readonly #tenant: Tenant;

  constructor(ingest: Ingest, tenant: Tenant) {
    super();
    this.#ingest = ingest;
    this.#tenant = tenant;
  }

  append(batch: EventBatch, identity?: string): Promise<Outcome<Appended>> {
    return this.#ingest.append(this.#tenant, batch, identity);
  }
}
