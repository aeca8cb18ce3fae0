import type { Background } from "#lib/background";
import type { Config } from "#lib/config/reader";
import { Problem } from "#lib/problem";
import { hashSecret } from "#lib/secrets";
import type { Grant, RateLimit as RequestsASecond } from "#schemas/key";
import { isWellFormedKey } from "#schemas/key-format";
import { noteKeyUse } from "./key-uses.ts";

export interface KeyBindings extends Record<`RATE_LIMIT_${RequestsASecond}`, RateLimit> {
  DB: D1Database;
  /**
   * SHA-256 hashes, in hex and separated by commas, of the keys that act as the install's owner.
   * The owner's own key is first.
   */
  OWNER_KEY_HASHES?: string;
}

/** The period of the Rate Limiting bindings in wrangler.toml. */
const RATE_PERIOD_SECONDS = 10;

export function keyOf({ headers }: Request): string | undefined {
  const bearer = /^Bearer\s+(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  return bearer ?? headers.get("x-api-key") ?? undefined;
}

export function ownerKeyHashes(env: KeyBindings): string[] {
  return env.OWNER_KEY_HASHES?.split(",") ?? [];
}

/**
 * What a key allows, or a refusal if it is no good for this request.
 * With `fresh` it is checked in D1, so that a revoked one cannot be used to make another.
 */
export async function checkKey(
  { request, env, ctx, config }: { request: Request; env: KeyBindings; ctx: Background; config: Config },
  secret: string,
  fresh = false,
): Promise<Grant | "owner"> {
  const hash = hashSecret(secret);
  if (ownerKeyHashes(env).includes(hash)) return "owner";

  const grant = isWellFormedKey(secret) ? await config.grant(hash, { fresh }) : undefined;
  const now = Date.now();
  if (!grant || noteKeyUse(env.DB, grant.id, now, ctx).isGone) {
    throw new Problem(401, "The key is not known. It may be mistyped, or revoked.");
  }
  if (grant.expiresAt !== null && grant.expiresAt <= now) {
    throw new Problem(401, `The key expired at ${new Date(grant.expiresAt).toISOString()}.`);
  }
  if (grant.origins && !grant.origins.includes(request.headers.get("origin") ?? "")) {
    throw new Problem(403, "Origin: the key may be used only from the pages that it lists.");
  }
  return grant;
}

/** Refuses a key that is limited to some other zone than this one. */
export function checkZone(grant: Grant | undefined, zone: string | undefined): void {
  if (grant?.zone && grant.zone !== zone) throw new Problem(403, `The key is limited to zone ${grant.zone}.`);
}

export async function checkRate({ id, rateLimit }: Grant, env: KeyBindings): Promise<void> {
  const { success } = await env[`RATE_LIMIT_${rateLimit}`].limit({ key: id });
  if (success) return;
  throw new Problem(429, `The key is over its limit of ${rateLimit} requests a second.`, {
    retryAfter: RATE_PERIOD_SECONDS,
  });
}
