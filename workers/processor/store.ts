import type { Background } from "#lib/background";
import type { Table } from "#lib/columns/table";
import { Config } from "#lib/config/reader";
import { appendCopies } from "#lib/copies/append";
import { refuseSystemWorkspace } from "#lib/journal/reserved";
import { announcePoints } from "#lib/metrics/trends/announce";
import { chosenReader } from "#lib/migration/reader";
import { Problem } from "#lib/problem";
import type { EventReader } from "#lib/query/reader";
import { EmbeddedStore } from "#lib/stores/embedded";
import type { EventStore } from "#lib/stores/event-store";
import { Shards } from "#lib/stores/shards";
import type { Tenant } from "#schemas/common";
import type { CopyReceipt } from "#schemas/copies";
import type { Environment } from "#schemas/environment";
import type { Env } from "./env.ts";

export function openShards(env: Env, ctx: Background, environment: Environment): Shards {
  const shards: Shards = new Shards(environment, {
    byName: (name) => env.EVENT_SHARDS.getByName(name),
    reload: () => new Config(env, ctx).environment(shards.tenant, { fresh: true }),
  });
  return shards;
}

/** Nothing once the environment has been deleted. */
export async function findShards(env: Env, ctx: Background, tenant: Tenant): Promise<Shards | undefined> {
  const config = new Config(env, ctx);
  const environment =
    (await config.environment(tenant)) ?? (await config.environment(tenant, { fresh: true }));
  return environment && openShards(env, ctx, environment);
}

/** Under the settings as they are now, past every cache. */
export async function currentShards(env: Env, ctx: Background, tenant: Tenant): Promise<Shards> {
  const environment = await new Config(env, ctx).environment(tenant, { fresh: true });
  if (!environment) throw new Problem(404, "The environment has been deleted.");
  return openShards(env, ctx, environment);
}

/** Copies were scrubbed, enriched and counted against a quota where they were first stored. */
export async function storeCopies(env: Env, shards: Shards, copies: Table): Promise<CopyReceipt> {
  refuseSystemWorkspace(shards.tenant);
  const now = Date.now();
  await announcePoints(env, shards.environment, copies, now);
  return appendCopies(shards, copies, now);
}

/** The record of an environment's events, whichever store answers its queries. Opening it costs nothing. */
export function openStore(env: Env, ctx: Background, environment: Environment): EventStore {
  return new EmbeddedStore(openShards(env, ctx, environment), env.SEGMENTS);
}

/** What answers people's queries: the store that the environment was switched to, if any. */
export function readerOf(env: Env, ctx: Background, environment: Environment): EventReader {
  return chosenReader(env, environment, openStore(env, ctx, environment).reader);
}
