import { LRUCache } from "lru-cache";
import { CACHE_BYTES, MAX_CACHED_BYTES } from "#schemas/limits";
import { MINUTE, SECOND } from "#schemas/time";

/** What an entry's key and bookkeeping take. */
const ENTRY_OVERHEAD_BYTES = 500;

/** A cache churns for a moment after it has had to drop an entry that was still in use. */
const CHURN = { inUseMs: 10 * SECOND, lastsMs: SECOND };

/** Plain data under a byte budget. Keys name things that never change, so nothing is ever stale. */
export class ByteCache {
  readonly #entries: LRUCache<string, { value: object; usedAt: number }>;
  readonly #onGrowth: () => void;
  #churnsUntil = 0;

  constructor(bytes: number, onGrowth: () => void) {
    this.#entries = new LRUCache({
      maxSize: bytes,
      dispose: ({ usedAt }, _key, reason) => {
        if (reason === "evict" && Date.now() - usedAt < CHURN.inUseMs)
          this.#churnsUntil = Date.now() + CHURN.lastsMs;
      },
    });
    this.#onGrowth = onGrowth;
  }

  get bytes(): number {
    return this.#entries.calculatedSize;
  }

  /** Milliseconds since the oldest entry was used. */
  get idleMs(): number {
    const [oldest] = this.#entries.rvalues();
    return oldest ? Date.now() - oldest.usedAt : 0;
  }

  dropOldest(): void {
    this.#entries.pop();
  }

  get<Value extends object>(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry) entry.usedAt = Date.now();
    return entry?.value as Value | undefined;
  }

  set(key: string, value: object, bytes: number): void {
    this.#entries.set(key, { value, usedAt: Date.now() }, { size: Math.ceil(bytes) + ENTRY_OVERHEAD_BYTES });
    this.#onGrowth();
  }

  remember<Value extends object>(key: string, make: () => [value: Value, bytes: number]): Value {
    const known = this.get<Value>(key);
    if (known) return known;
    const [value, bytes] = make();
    this.set(key, value, bytes);
    return value;
  }

  /**
   * For what is cheap to make again. A scan of more than fits would drop each entry before its next use, and yet
   * keep it long enough to need a full collection. So a cache that churns keeps what it has, and makes nothing.
   */
  rememberIfCalm<Value extends object>(
    key: string,
    make: () => [value: Value, bytes: number],
  ): Value | undefined {
    return Date.now() >= this.#churnsUntil ? this.remember(key, make) : this.get<Value>(key);
  }

  forget(prefix: string): void {
    for (const key of [...this.#entries.keys()]) if (key.startsWith(prefix)) this.#entries.delete(key);
  }
}

export type Caches = Record<keyof typeof CACHE_BYTES, ByteCache>;

/** A kind gives way to later ones until it is down to this share of the whole, so that none is starved. */
const LEAST_SHARE = 1 / 32;

/**
 * How long codes go unused before they give way to numbers, and to the bulk. A query of recent events caches the codes of
 * each new segment and soon never reads them again. They would crowd out the log, which every such query then decodes anew.
 */
const CODES_IDLE_MS = { numbers: 2 * MINUTE, bulk: 10 * SECOND };

export function newCaches(totalBytes = MAX_CACHED_BYTES): Caches {
  const fit = () => {
    const all = Object.values(caches);
    const isOver = () => all.reduce((sum, { bytes }) => sum + bytes, 0) > totalBytes;
    const shrink = (cache: ByteCache) => {
      while (cache.bytes > totalBytes * LEAST_SHARE && isOver()) cache.dropOldest();
    };
    const dropCodesIdleFor = (ms: number) => {
      while (isOver() && caches.codes.idleMs > ms) caches.codes.dropOldest();
    };
    dropCodesIdleFor(CODES_IDLE_MS.numbers);
    shrink(caches.numbers);
    dropCodesIdleFor(CODES_IDLE_MS.bulk);
    all.forEach(shrink);
  };
  const kinds = Object.entries(CACHE_BYTES).map(([kind, bytes]) => [kind, new ByteCache(bytes, fit)]);
  const caches: Caches = Object.fromEntries(kinds);
  return caches;
}

/** Drops all that is cached under keys that begin so. */
export function forget(caches: Caches, prefix: string): void {
  for (const cache of Object.values(caches)) cache.forget(prefix);
}
