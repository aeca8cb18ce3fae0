import { checkKey, checkRate, checkZone, keyOf } from "#lib/access/keys";
import type { Background } from "#lib/background";
import { Config } from "#lib/config/reader";
import { whereaboutsOf } from "#lib/edge/regions";
import { Problem } from "#lib/problem";
import { fastlyReply, isSoft, tagsIn } from "#lib/purge/fastly";
import { type Actor, OWNER } from "#schemas/common";
import { PURGE_WAIT_MS } from "#schemas/limits";
import type { PurgeRequest } from "#schemas/purge";
import type { Zone } from "#schemas/zone";
import type { Env } from "./env.ts";
import { Purges } from "./purges.ts";

/** Varnish's custom for a soft purge of tags. */
const SOFT_TAG_HEADER = "xkey-softpurge";
const TAG_HEADERS = ["surrogate-key", "xkey", "xkey-purge", SOFT_TAG_HEADER];

interface Call {
  request: Request;
  zone: Zone;
  env: Env;
  ctx: Background;
}

/** Answers `PURGE`, which never goes on to the origin, since it carries a key. */
export async function purgeByMethod(call: Call): Promise<Response> {
  const { request, zone, env, ctx } = call;
  const actor = await authorise(call);
  const options = { actor, via: "edge", waitMs: PURGE_WAIT_MS, from: whereaboutsOf(request) } as const;
  const receipt = await new Purges(env, ctx, zone).take(namedBy(request), options);
  return fastlyReply(zone, receipt, { status: "ok", id: receipt.id });
}

async function authorise({ request, zone, env, ctx }: Call): Promise<Actor> {
  // Fastly-Key comes first, since a site behind a password has its own use for Authorization.
  const secret = request.headers.get("fastly-key") ?? keyOf(request);
  if (secret === undefined) {
    throw new Problem(401, "PURGE needs a key, as Authorization: Bearer KEY, x-api-key or Fastly-Key.");
  }
  const grant = await checkKey({ request, env, ctx, config: new Config(env, ctx) }, secret);
  if (grant === "owner") return OWNER;
  if (!grant.scopes.includes("purge") || grant.vercelSecret !== undefined) {
    throw new Problem(403, "This needs the purge scope, which the key lacks.");
  }
  if (grant.workspace !== zone.workspace || grant.environment !== zone.environment) {
    throw new Problem(404, "None of the zones in the key's environment has this host.");
  }
  checkZone(grant, zone.id);
  await checkRate(grant, env);
  return { type: "key", id: grant.id, name: grant.name };
}

/** The tags in the request's headers, or else its own URL. */
function namedBy(request: Request): PurgeRequest {
  const { headers, url } = request;
  const named = TAG_HEADERS.filter((name) => headers.has(name));
  if (named.length === 0) return { urls: [url], soft: isSoft(request) };
  const tags = named.flatMap((name) => tagsIn(request, name));
  if (tags.length === 0) throw new Problem(400, `${named[0]}: is empty`);
  return { tags, soft: isSoft(request) || named.every((name) => name === SOFT_TAG_HEADER) };
}
