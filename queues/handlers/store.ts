import type { Background } from "#lib/background";
import { type TrendBindings, trendsOf } from "#lib/metrics/trends/announce";
import type { EventStore } from "#lib/stores/event-store";
import type { Environment } from "#schemas/environment";
import type { Handler } from "../consume.ts";

/** Tells an environment's event store and trends that its settings have changed, or that it is gone. */
export function store<Env extends TrendBindings>(
  open: (env: Env, background: Background, environment: Environment) => EventStore,
): Handler<Env> {
  return {
    timeoutMs: 60_000,
    async handle({ event }, env, ctx) {
      const environment = event.data as Environment;
      // Trends hear first, so that they know of a shorter retention before any point is dropped.
      for (const holder of [trendsOf(env, environment), open(env, ctx, environment)]) {
        await (event.type === "environment.deleted" ? holder.destroy() : holder.configure(environment));
      }
    },
  };
}
