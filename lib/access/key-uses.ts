import { LRUCache } from "lru-cache";
import type { Background } from "#lib/background";
import { noteFault } from "#lib/journal/note";
import { MINUTE } from "#schemas/time";

const uses = new LRUCache<string, { notedAt: number; isGone: boolean }>({ max: 10_000 });

/**
 * Records when a key was last used, with at most one write a minute from each isolate, and says whether such
 * a write has found the key deleted. That stops a revoked key even if the KV mirror is stuck.
 */
export function noteKeyUse(
  db: D1Database,
  id: string,
  now: number,
  background: Background,
): { isGone: boolean } {
  const last = uses.get(id);
  if (last && (last.isGone || now - last.notedAt < MINUTE)) return last;

  const use = { notedAt: now, isGone: false };
  uses.set(id, use);
  const write = async () => {
    const sql = "UPDATE keys SET document = json_set(document, '$.lastUsedAt', ?) WHERE id = ? RETURNING id";
    use.isGone = (await db.prepare(sql).bind(now, id).first()) === null;
  };
  background.waitUntil(
    write().catch((error) => noteFault("config", "The last use of a key could not be recorded.", error)),
  );
  return use;
}
