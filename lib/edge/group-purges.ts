import { LRUCache } from "lru-cache";
import { type Clock, sleepUntil } from "#lib/clock";
import { GROUP_PURGE_INTERVAL_MS, MAX_TAGS } from "#schemas/limits";

const MAX_ZONES = 1000;

interface Batch {
  dueAt: number;
  tags: Set<string>;
}

/**
 * Turns the groups that origins invalidate into purges. Any visitor may be able to make an origin name one,
 * so a zone's first go at once and those that follow within an interval share one purge at its end.
 */
export class GroupPurges {
  readonly #clock: Clock;
  readonly #latest = new LRUCache<string, Batch>({ max: MAX_ZONES });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The caller must keep its request alive until this settles, since others' groups may join its own. */
  async add(zone: string, tags: string[], purge: (tags: string[]) => Promise<unknown>): Promise<void> {
    const now = this.#clock.now();
    const latest = this.#latest.get(zone);
    const waiting = latest && now < latest.dueAt ? latest : undefined;
    if (waiting && waiting.tags.size + tags.length <= MAX_TAGS) {
      for (const tag of tags) waiting.tags.add(tag);
      return;
    }
    const dueAt = waiting?.dueAt ?? Math.max(now, latest ? latest.dueAt + GROUP_PURGE_INTERVAL_MS : now);
    const batch = { dueAt, tags: new Set(tags) };
    this.#latest.set(zone, batch);
    await sleepUntil(this.#clock, dueAt);
    await purge([...batch.tags]);
  }
}
