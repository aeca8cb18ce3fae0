import { LRUCache } from "lru-cache";
import type { Background } from "#lib/background";
import { withDeadline } from "#lib/deadline";
import { noteSetback } from "#lib/journal/note";
import type { CacheReport } from "#schemas/config-reads";
import { MAX_REMEMBERED_MISSES } from "#schemas/limits";
import { AdmittingLru } from "./admitting-lru.ts";
import { Batcher } from "./batcher.ts";
import { SingleFlight } from "./single-flight.ts";
import { TierMeter } from "./tier-meter.ts";

/** Where values come from, as JSON. It is passed with each read, since bindings belong to a request. */
export interface Stores {
  /** A quick copy that may lag. */
  kv(name: string): Promise<string | null>;
  /** The truth. */
  d1(names: string[]): Promise<ReadonlyMap<string, string>>;
}

export interface Policy {
  budgetBytes: number;
  /** How long an entry is believed before it is read again. */
  maxAgeMs: number;
  /** How long after it was read an entry may stand in for stores that fail. */
  lastKnownMs: number;
  /** How long a name is remembered as unknown. */
  missMs: number;
}

interface Entry<Value> {
  value: Value;
  bytes: number;
  /** The epoch and the time from before the read began, so neither overstates how new it is. */
  epoch: number;
  readAt: number;
  /** Set when the stores have failed to give a newer one: when to ask them again. */
  retryAt?: number;
}

const KV_TIMEOUT_MS = 1000;
const LOAD_TIMEOUT_MS = 4000;
const RETRY_MS = 1000;
/** What the maps and objects of an entry take, beyond its text. */
const ENTRY_OVERHEAD_BYTES = 128;

/**
 * Keeps an isolate's most used configuration in memory, in front of KV and then D1.
 * An entry is believed until it is too old, or until the caller's `epoch` says that something has changed.
 */
export class HotKeyCache<Value> {
  readonly #policy: Policy;
  readonly #now: () => number;
  readonly #entries: AdmittingLru<Entry<Value>>;
  readonly #misses = new LRUCache<string, { epoch: number; until: number }>({ max: MAX_REMEMBERED_MISSES });
  readonly #loads = new SingleFlight<Value | undefined>(LOAD_TIMEOUT_MS);
  readonly #batcher = new Batcher<string>();
  readonly #tiers = { memory: new TierMeter(), kv: new TierMeter(), d1: new TierMeter() };
  #lastKnownReads = 0;

  constructor(policy: Policy, now = () => Date.now()) {
    this.#policy = policy;
    this.#now = now;
    this.#entries = new AdmittingLru(policy.budgetBytes);
  }

  /** The value is shared between requests, and must not be changed. */
  async get(name: string, epoch: number, stores: Stores, background: Background): Promise<Value | undefined> {
    const now = this.#now();
    const entry = this.#entries.get(name);
    if (entry ? this.#isCurrent(entry, epoch, now) : this.#isKnownMissing(name, epoch, now)) {
      this.#tiers.memory.record(this.#now() - now);
      return entry?.value;
    }
    const load = () =>
      this.#loads.run(`${epoch} ${name}`, background, async () => {
        const json = (await this.#readKv(name, stores)) ?? (await this.#readD1(name, stores));
        return this.#keep(name, json, epoch, now);
      });
    if (!entry || now - entry.readAt >= this.#policy.lastKnownMs) return load();
    if (entry.retryAt === undefined) {
      return load().catch((error) => {
        noteSetback("config", "Configuration cannot be read, so the last known is used.", error);
        return this.#standIn(entry);
      });
    }
    // The stores have failed once already, so nobody waits for them again.
    if (now >= entry.retryAt) background.waitUntil(load().catch(() => {}));
    return this.#standIn(entry);
  }

  /** D1's current value, which then replaces the one in memory. */
  async refresh(
    name: string,
    epoch: number,
    stores: Stores,
    background: Background,
  ): Promise<Value | undefined> {
    const now = this.#now();
    if (this.#isKnownMissing(name, epoch, now)) return undefined;
    const read = this.#readD1(name, stores);
    background.waitUntil(read.catch(() => {}));
    return this.#keep(name, await withDeadline(read, LOAD_TIMEOUT_MS, "A read of D1"), epoch, now);
  }

  report(): CacheReport {
    const { memory, kv, d1 } = this.#tiers;
    return {
      entries: this.#entries.size,
      bytes: this.#entries.bytes,
      budgetBytes: this.#policy.budgetBytes,
      rememberedMisses: this.#misses.size,
      lastKnownReads: this.#lastKnownReads,
      tiers: { memory: memory.report(), kv: kv.report(), d1: d1.report() },
    };
  }

  #isCurrent(entry: Entry<Value>, epoch: number, now: number): boolean {
    return entry.epoch >= epoch && now - entry.readAt < this.#policy.maxAgeMs;
  }

  #isKnownMissing(name: string, epoch: number, now: number): boolean {
    const miss = this.#misses.get(name);
    return miss !== undefined && miss.epoch >= epoch && now < miss.until;
  }

  #standIn(entry: Entry<Value>): Value {
    const now = this.#now();
    if (now >= (entry.retryAt ?? 0)) entry.retryAt = now + RETRY_MS;
    this.#lastKnownReads++;
    return entry.value;
  }

  /** A failure is as good as a miss, since D1 is asked next. The tier's report counts it. */
  #readKv(name: string, stores: Stores): Promise<string | null> {
    return this.#tiers.kv
      .time(() => withDeadline(stores.kv(name), KV_TIMEOUT_MS, "A read of KV"))
      .catch(() => null);
  }

  #readD1(name: string, stores: Stores): Promise<string | undefined> {
    return this.#batcher.find(name, (names) => this.#tiers.d1.time(() => stores.d1(names)));
  }

  #keep(name: string, json: string | undefined, epoch: number, readAt: number): Value | undefined {
    if (json === undefined) {
      this.#entries.delete(name);
      if (this.#policy.missMs > 0) this.#misses.set(name, { epoch, until: readAt + this.#policy.missMs });
      return undefined;
    }
    const value: Value = JSON.parse(json);
    this.#misses.delete(name);
    this.#entries.offer(name, {
      value,
      bytes: name.length + json.length + ENTRY_OVERHEAD_BYTES,
      epoch,
      readAt,
    });
    return value;
  }
}
