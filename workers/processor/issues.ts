import { WorkerEntrypoint } from "cloudflare:workers";
import { Registry } from "#durable-objects/issue-registry/index";
import type { Background } from "#lib/background";
import { Config } from "#lib/config/reader";
import { withAliases } from "#lib/errors/aliases";
import { registryOf } from "#lib/errors/bindings";
import { noIssue } from "#lib/errors/present";
import type { Inspection } from "#lib/errors/protocol";
import { findEvents, latestEvents, toSamples } from "#lib/errors/samples";
import { Problem, settle, unwrap } from "#lib/problem";
import type { EventReader } from "#lib/query/reader";
import { resolveStacks } from "#lib/source-maps/resolve";
import { listDeletions } from "#lib/stores/upkeep";
import type { Actor, Tenant } from "#schemas/common";
import type { Environment } from "#schemas/environment";
import { type IssueSearch, OVERFLOW_ISSUE } from "#schemas/issue";
import { MAX_ISSUE_SAMPLES } from "#schemas/limits";
import type { IssueOrder, IssueService } from "#schemas/rpc/issues";
import { DAY } from "#schemas/time";
import type { Env } from "./env.ts";
import { openShards, openStore, readerOf } from "./store.ts";

export { ErrorGroup } from "#durable-objects/error-group/index";

/** An environment's events, among which an issue's id selects all that the issue counts. */
export function openReader(env: Env, ctx: Background, environment: Environment): EventReader {
  const tenant = { workspace: environment.workspace, environment: environment.id };
  return withAliases(readerOf(env, ctx, environment), () => registryOf(env, tenant));
}

/** An environment's issues, for the gateway. */
export class Issues extends WorkerEntrypoint<Env> implements IssueService {
  list(tenant: Tenant, search: IssueSearch) {
    // An RPC's result, passed on as it is, would have to be disposed of by the gateway.
    return settle(async () => unwrap(await registryOf(this.env, tenant).list(search)));
  }

  get(tenant: Tenant, id: string) {
    return settle(async () => {
      const reader = await this.#reader(tenant);
      const inspection = await this.#inspect(tenant, reader, id);
      const [sample = null] = await this.#samples(tenant, reader, inspection, 1);
      const { samples: _, ...issue } = inspection;
      return { ...issue, sample };
    });
  }

  samples(tenant: Tenant, id: string) {
    return settle(async () => {
      const reader = await this.#reader(tenant);
      return this.#samples(tenant, reader, await this.#inspect(tenant, reader, id), MAX_ISSUE_SAMPLES);
    });
  }

  carryOut(tenant: Tenant, actor: Actor, order: IssueOrder) {
    return settle(async () => unwrap(await registryOf(this.env, tenant).carryOut(actor, order)));
  }

  /** The id on an event for which there was no room stands for the overflow issue. */
  async #inspect(tenant: Tenant, reader: EventReader, id: string): Promise<Inspection> {
    const registry = registryOf(this.env, tenant);
    const own = await registry.inspect(id);
    if (own) return own;
    const overflow = await registry.inspect(OVERFLOW_ISSUE);
    const filters = overflow && [
      { key: "issueId", operation: "eq", value: id } as const,
      ...overflow.filters,
    ];
    if (!filters || (await latestEvents(reader, filters, 1, ["issueId"])).length === 0) throw noIssue(id);
    return overflow;
  }

  async #samples(tenant: Tenant, reader: EventReader, { samples, filters }: Inspection, limit: number) {
    const kept = await findEvents(reader, samples.slice(0, limit));
    const events = kept.length > 0 ? kept : await latestEvents(reader, filters, limit);
    return toSamples(events, (stacks) => resolveStacks(this.env, this.ctx, tenant, stacks));
  }

  async #reader(tenant: Tenant): Promise<EventReader> {
    const environment = await new Config(this.env, this.ctx).environment(tenant);
    if (!environment) throw new Problem(404, `There is no environment ${tenant.environment}.`);
    return openReader(this.env, this.ctx, environment);
  }
}

/** A deletion that some shard never heard of stays pending for ever, so titles wait for one only this long. */
const DELETION_WAIT_MS = DAY;

/** An environment's registry, joined to its event store. */
export class IssueRegistry extends Registry<Env> {
  protected async settledReader(tenant: Tenant) {
    const environment = await new Config(this.env, this.ctx).environment(tenant);
    if (!environment) return undefined;
    const { items } = await listDeletions(openShards(this.env, this.ctx, environment), { limit: 100 });
    const isDeleting = items.some(
      ({ status, createdAt }) => status === "pending" && createdAt > Date.now() - DELETION_WAIT_MS,
    );
    return isDeleting ? undefined : openStore(this.env, this.ctx, environment).reader;
  }
}
