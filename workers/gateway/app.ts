import { Hono } from "hono";
import { Config } from "#lib/config/reader";
import { Problem, toProblem } from "#lib/problem";
import { admit, identify } from "./auth/admit.ts";
import type { Caller } from "./auth/caller.ts";
import type { Env } from "./env.ts";
import { allowPages, isOpenToPages, preflight } from "./http/cors.ts";
import { discardBody } from "./http/discard.ts";
import type { Endpoint, Exchange } from "./http/endpoint.ts";
import { countBody, releaseBody } from "./http/held-bodies.ts";
import { describeApi } from "./http/openapi.ts";
import { awaitAdmission } from "./http/turns.ts";
import { countRefusal } from "./receptors/request.ts";
import { refuseAsCdn } from "./routes/purges/refusals.ts";

const API_PATH = /^\/(v1|api|client|service|purge)(\/|$)/;

/** Hono decodes a path before it matches it, and a dot would not take the line break that `%0A` becomes. */
const REST_OF_PATH = "{[^]+}";

/** Routes requests to endpoints, and whatever is outside the API to the dashboard. */
export function createApp(endpoints: readonly Endpoint[]) {
  const app = new Hono<{ Bindings: Env }>({ strict: false });

  for (const endpoint of endpoints) {
    app.on(endpoint.method, routeOf(endpoint), async (c) => {
      const ctx = c.executionCtx as ExecutionContext;
      const exchange = { request: c.req.raw, env: c.env, ctx, config: new Config(c.env, ctx) };
      const response = await answer(endpoint, exchange, c.req.param());
      return c.req.header("origin") && isOpenToPages(endpoint) ? allowPages(response) : response;
    });
  }
  for (const [route, siblings] of Map.groupBy(endpoints, routeOf)) {
    app.all(route, (c) => answerOtherMethod(c.req.raw, siblings));
  }

  let document: object | undefined;
  app.get("/openapi.json", () => {
    document ??= describeApi(endpoints);
    return Response.json(document);
  });

  app.notFound((c) => {
    const { method, path } = c.req;
    if (["GET", "HEAD"].includes(method) && !API_PATH.test(path)) return c.env.DASHBOARD.fetch(c.req.raw);
    const problem = new Problem(404, `There is no route ${method} ${path}. See /openapi.json.`);
    return refuseAsCdn(problem, path) ?? problem.toResponse();
  });
  app.onError((error) => toProblem(error).toResponse());
  return app;
}

/** A path in Hono's form. It takes a final slash off each request's path, so a route must have none. */
function routeOf({ path, takesRest }: Endpoint): string {
  return path.replaceAll(/\{(\w+)\}/g, ":$1").replace(/\/$/, "") + (takesRest ? REST_OF_PATH : "");
}

async function answer(
  endpoint: Endpoint,
  exchange: Exchange,
  params: Record<string, string>,
): Promise<Response> {
  let caller: Caller | undefined;
  try {
    caller = endpoint.access === "public" ? undefined : await identify(exchange, endpoint);
    if (caller) {
      await admit(exchange, endpoint, caller, params);
      await awaitAdmission(exchange, endpoint, caller.tenant);
    }
    countBody(exchange.request, caller?.tenant.workspace);
    return await endpoint.run(exchange, caller, params);
  } catch (thrown) {
    const problem = toProblem(thrown, {
      ...caller?.tenant,
      operation: `${endpoint.method} ${endpoint.path}`,
    });
    if (caller) countRefusal(exchange, endpoint, caller, problem);
    await discardBody(exchange.request);
    return endpoint.refuse?.(problem, exchange.request) ?? problem.toResponse();
  } finally {
    releaseBody(exchange.request);
  }
}

function answerOtherMethod(request: Request, siblings: Endpoint[]): Response {
  const allow = siblings.map(({ method }) => method).join(", ");
  if (request.method === "OPTIONS" && siblings.every(isOpenToPages)) return preflight(request, allow);
  const problem = new Problem(405, `This route takes ${allow}, not ${request.method}.`);
  const response = refuseAsCdn(problem, new URL(request.url).pathname) ?? problem.toResponse();
  response.headers.set("allow", allow);
  return response;
}
