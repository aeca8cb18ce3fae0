import type { Clock } from "#lib/clock";
import { MAX_DELIVERY } from "#schemas/limits";

/** No item waits for company beyond this long after the last batch left. */
const GATHER_MS = 20;

/**
 * Batches under load, and not otherwise. A batch leaves once the last is back and it is as large as the crowd
 * then was: that batch, and those who came while it was out. So a lone caller never waits, callers who each await
 * their answer wait only for one another, and a steady stream makes batches grow until time limits them.
 */
export class Gatherer<Item> {
  readonly #clock: Clock;
  readonly #send: (items: Item[]) => Promise<void>;
  #items: Item[] = [];
  #characters = 0;
  /** The crowd is not known until the batch is back. */
  #last = { sentAt: -Infinity, crowd: 0 };
  #cancelTimer: (() => void) | undefined;

  /** `send` must not fail. */
  constructor(clock: Clock, send: (items: Item[]) => Promise<void>) {
    this.#clock = clock;
    this.#send = send;
  }

  get waiting(): readonly Item[] {
    return this.#items;
  }

  add(item: Item, characters: number): void {
    this.#items.push(item);
    this.#characters += characters;
    const { sentAt, crowd } = this.#last;
    const isFull =
      this.#items.length >= Math.min(crowd, MAX_DELIVERY.purges) ||
      this.#characters >= MAX_DELIVERY.characters;
    const waitMs = Math.min(sentAt + GATHER_MS - this.#clock.now(), GATHER_MS);
    if (isFull || waitMs <= 0) void this.#flush();
    else this.#cancelTimer ??= this.#clock.after(waitMs, () => this.#flush());
  }

  async #flush(): Promise<void> {
    const items = this.#items;
    const batch = { sentAt: this.#clock.now(), crowd: Infinity };
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#items = [];
    this.#characters = 0;
    this.#last = batch;
    await this.#send(items);
    batch.crowd = items.length + this.#items.length;
  }
}
