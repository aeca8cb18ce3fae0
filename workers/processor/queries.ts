import { WorkerEntrypoint } from "cloudflare:workers";
import { Config } from "#lib/config/reader";
import { resolveAliases } from "#lib/errors/aliases";
import { registryOf } from "#lib/errors/bindings";
import { Problem, settle, toProblem } from "#lib/problem";
import { ANSWERS } from "#lib/query/answers/index";
import { toCondition } from "#lib/query/plan/condition";
import { checkSize } from "#lib/query/plan/selection";
import type { Tenant } from "#schemas/common";
import type { Environment } from "#schemas/environment";
import { MAX_TAIL_MS } from "#schemas/limits";
import type { Outcome } from "#schemas/problem";
import type { QueryService, Questions } from "#schemas/rpc/queries";
import type { Env } from "./env.ts";
import { openReader } from "./issues.ts";
import { openShards } from "./store.ts";

/** The way out of the event store, for the gateway. */
export class Queries extends WorkerEntrypoint<Env> implements QueryService {
  ask<Name extends keyof Questions>(
    tenant: Tenant,
    name: Name,
    request: Questions[Name]["request"],
  ): Promise<Outcome<Questions[Name]["reply"]>> {
    return settle(async () => {
      const reader = openReader(this.env, this.ctx, await this.#environment(tenant));
      // A timeframe's end is exclusive, and `now` must take in what was stored in this very millisecond.
      return ANSWERS[name](reader, request, Date.now() + 1);
    });
  }

  override fetch(request: Request): Promise<Response> {
    const parameters = Object.fromEntries(new URL(request.url).searchParams);
    const { workspace, environment } = parameters;
    return this.#openTail(request, parameters).catch((thrown) =>
      toProblem(thrown, { workspace, environment }).toResponse(),
    );
  }

  /** The client gets its socket only once every shard knows of it, so it misses nothing stored after that. */
  async #openTail(request: Request, parameters: Record<string, string>): Promise<Response> {
    const { workspace = "", environment = "", actor = "", search, datasets } = parameters;
    const condition = toCondition({ search, datasets: datasets ? datasets.split(",") : undefined });
    checkSize([condition]);
    const shards = openShards(this.env, this.ctx, await this.#environment({ workspace, environment }));
    const watcher = {
      id: crypto.randomUUID(),
      tail: `${workspace}/${environment}`,
      condition: await resolveAliases(condition, () => registryOf(this.env, { workspace, environment })),
      until: Date.now() + MAX_TAIL_MS,
    };

    const address = `https://tail/?${new URLSearchParams({ id: watcher.id, until: String(watcher.until), actor })}`;
    const response = await this.env.LIVE_TAILS.getByName(watcher.tail).fetch(address, request);
    if (!response.webSocket) return response;
    try {
      await shards.each((shard, placement) => shard.watch(placement, watcher));
      return response;
    } catch (error) {
      response.webSocket.accept();
      response.webSocket.close();
      throw error;
    }
  }

  async #environment(tenant: Tenant): Promise<Environment> {
    const environment = await new Config(this.env, this.ctx).environment(tenant);
    if (!environment) throw new Problem(404, `There is no environment ${tenant.environment}.`);
    return environment;
  }
}
