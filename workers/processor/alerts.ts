import { WorkerEntrypoint } from "cloudflare:workers";
import { Monitor } from "#durable-objects/alert-monitor/index";
import { type Ask, asking } from "#lib/alerts/ask";
import { runBacktest } from "#lib/alerts/backtest";
import { monitorOf } from "#lib/alerts/bindings";
import { suggestDelay } from "#lib/alerts/delay";
import type { Background } from "#lib/background";
import { Config } from "#lib/config/reader";
import { Problem, settle } from "#lib/problem";
import { meterOf } from "#lib/quota/meter";
import { findDeletion } from "#lib/stores/upkeep";
import type { AlertQuery, AlertRule } from "#schemas/alert";
import type { PageRequest, Tenant } from "#schemas/common";
import type { Timeframe } from "#schemas/query";
import type { AlertService } from "#schemas/rpc/alerts";
import type { Env } from "./env.ts";
import { openReader } from "./issues.ts";
import { openShards } from "./store.ts";

async function open(env: Env, ctx: Background, tenant: Tenant) {
  const environment = await new Config(env, ctx).environment(tenant);
  if (!environment) throw new Problem(404, `There is no environment ${tenant.environment}.`);
  return { environment, ask: asking(openReader(env, ctx, environment)) };
}

/** An alert's monitor, joined to its environment's event store. */
export class AlertMonitor extends Monitor<Env> {
  protected askIn(tenant: Tenant): Ask {
    return async (query, window) => (await open(this.env, this.ctx, tenant)).ask(query, window);
  }

  protected async isComplete(tenant: Tenant, deletion: string): Promise<boolean> {
    const { environment } = await open(this.env, this.ctx, tenant);
    const { status } = await findDeletion(openShards(this.env, this.ctx, environment), deletion);
    return status === "complete";
  }
}

/** Monitors, backtests and suggested delays, for the gateway. */
export class Alerts extends WorkerEntrypoint<Env> implements AlertService {
  sync(tenant: Tenant, id: string) {
    return monitorOf(this.env, tenant, id).sync(tenant, id);
  }

  status(tenant: Tenant, id: string) {
    return monitorOf(this.env, tenant, id).status();
  }

  history(tenant: Tenant, id: string, page: PageRequest) {
    return monitorOf(this.env, tenant, id).history(page);
  }

  backtest(tenant: Tenant, rule: AlertRule, timeframe?: Timeframe) {
    return settle(async () => {
      const { environment, ask } = await open(this.env, this.ctx, tenant);
      return runBacktest(rule, timeframe, { ask, shards: environment.shards, now: () => Date.now() });
    });
  }

  suggestDelay(tenant: Tenant, query: AlertQuery) {
    return settle(async () => {
      const { environment, ask } = await open(this.env, this.ctx, tenant);
      return suggestDelay(query, ask, meterOf(this.env, environment), Date.now());
    });
  }
}
