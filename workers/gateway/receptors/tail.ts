import { WorkerEntrypoint } from "cloudflare:workers";
import { Config } from "#lib/config/reader";
import { type Problem, toProblem } from "#lib/problem";
import { SECOND } from "#schemas/time";
import { ENVIRONMENT_HEADER, ownerCaller, WORKSPACE_HEADER } from "../auth/people.ts";
import type { Env } from "../env.ts";
import { workersTail } from "./cloudflare.ts";
import { countRefusal } from "./request.ts";

/** Where the events go: by default, `production` in the `default` workspace. */
interface Place {
  workspace?: string;
  environment?: string;
}

/** Milliseconds before each further try. The runtime never delivers items again. */
const RETRY_DELAYS = [200, 1000, 5000];

/** A fault or an overload may be over by the next try, unlike a quota that is used up. */
function isPassing({ status, document: { retryAfter = Number.POSITIVE_INFINITY } }: Problem): boolean {
  return status >= 500 || retryAfter * SECOND <= Math.max(...RETRY_DELAYS);
}

/**
 * Takes other Workers' Tail items with no key, since only a Worker in the same account can bind to it.
 * It is not the default export, whose handlers the local server's public socket can reach.
 */
export class Tail extends WorkerEntrypoint<Env, Place | undefined> {
  override async tail(items: TraceItem[]): Promise<void> {
    const { workspace, environment } = this.ctx.props ?? {};
    const body = JSON.stringify(items);
    const headers = new Headers({ "idempotency-key": crypto.randomUUID() });
    if (workspace) headers.set(WORKSPACE_HEADER, workspace);
    if (environment) headers.set(ENVIRONMENT_HEADER, environment);

    for (const delay of RETRY_DELAYS) {
      try {
        return await this.#store(body, headers);
      } catch (thrown) {
        if (!isPassing(toProblem(thrown))) throw thrown;
        await scheduler.wait(delay);
      }
    }
    return this.#store(body, headers);
  }

  async #store(body: string, headers: Headers): Promise<void> {
    const { env, ctx } = this;
    const request = new Request(`https://headland.invalid${workersTail.path}`, {
      method: "POST",
      body,
      headers,
    });
    const exchange = { request, env, ctx, config: new Config(env, ctx) };
    const caller = await ownerCaller(exchange);
    try {
      await workersTail.run(exchange, caller, {});
    } catch (thrown) {
      const problem = toProblem(thrown, caller.tenant);
      countRefusal(exchange, workersTail, caller, problem);
      throw problem;
    }
  }
}
