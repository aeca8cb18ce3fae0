import { LRUCache } from "lru-cache";
import type { Clock } from "#lib/clock";
import { FILL_SILENCE_MS, LARGE_FILL_WAIT_MS } from "#schemas/limits";
import type { Listed } from "./store.ts";

/** A fetch from the origin that the node has agreed to store. */
export interface Fill {
  id: string;
  url: string;
  address: string;
  /** What requests have in common when one response may do for them all. Absent if none may join. */
  flight?: string;
  /** How many purges the node had applied before the fetch began. */
  tick: number;
  /** The entry that it revalidates. */
  stale?: Listed;
  /** Set when an unsafe request has changed the URL since. */
  isInvalidated?: boolean;
}

interface OpenFill extends Fill {
  startedAt: number;
  /** Tells those who wait whether another fill might serve them, if this one does not. */
  release: PromiseWithResolvers<boolean>;
  cancelExpiry(): void;
  deadline?: { at: number; cancel(): void };
}

/** How long requests for an address go straight to the origin once its response could not be shared. */
const UNSHARED_MS = 2 * 60 * 1000;
const UNSHARED_CHARACTERS = 1_000_000;

/** The open fills of a node, and the requests that wait for them. A restart ends them all. */
export class Fills {
  readonly #clock: Clock;
  readonly #open = new Map<string, OpenFill>();
  readonly #byFlight = new Map<string, OpenFill>();
  readonly #unshared = new LRUCache<string, { until: number; wasRefused: boolean }>({
    maxSize: UNSHARED_CHARACTERS,
    sizeCalculation: (_, address) => address.length,
  });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Undefined when no fill is open. */
  get oldestTick(): number | undefined {
    return this.#open.values().next().value?.tick;
  }

  get(id: string): Fill | undefined {
    return this.#open.get(id);
  }

  /** The fill that requests of a flight may join. */
  leading(flight: string): Fill | undefined {
    return this.#byFlight.get(flight);
  }

  /** Lets no more requests join a fill. Those that have go on waiting. */
  unseat(fill: Fill): void {
    if (fill.flight !== undefined && this.#byFlight.get(fill.flight) === fill)
      this.#byFlight.delete(fill.flight);
  }

  begin(fill: Fill): string {
    const open: OpenFill = {
      ...fill,
      startedAt: this.#clock.now(),
      release: Promise.withResolvers(),
      cancelExpiry: this.#expireLater(fill.id),
    };
    this.#open.set(fill.id, open);
    if (fill.flight !== undefined && !this.#byFlight.has(fill.flight)) this.#byFlight.set(fill.flight, open);
    return fill.id;
  }

  /** Notes that a fill is alive but large. It moves at its reader's pace, so nobody waits long for it. */
  prolong(id: string): boolean {
    const fill = this.#open.get(id);
    if (!fill) return false;
    fill.cancelExpiry();
    fill.cancelExpiry = this.#expireLater(id);
    this.#releaseBy(fill, this.#clock.now() + LARGE_FILL_WAIT_MS);
    return true;
  }

  end(id: string, isWorthWaitingAgain: boolean): void {
    const fill = this.#open.get(id);
    if (!fill) return;
    fill.cancelExpiry();
    fill.deadline?.cancel();
    this.#open.delete(id);
    this.#release(fill, isWorthWaitingAgain);
  }

  endAll(): void {
    for (const id of this.#open.keys()) this.end(id, false);
  }

  /** Waits until a fill ends or is `waitMs` old. Says whether it is worth waiting for another. */
  async join(id: string, waitMs: number): Promise<boolean> {
    const fill = this.#open.get(id);
    if (!fill) return true;
    this.#releaseBy(fill, fill.startedAt + waitMs);
    return fill.release.promise;
  }

  invalidate(url: string): void {
    for (const fill of this.#open.values()) if (fill.url === url) fill.isInvalidated = true;
  }

  /** Remembers that waiting would have done no good: the response was refused, stale on arrival or kept elsewhere. */
  markUnshared(address: string, wasRefused: boolean): void {
    this.#unshared.set(address, { until: this.#clock.now() + UNSHARED_MS, wasRefused });
  }

  markShared(address: string): void {
    this.#unshared.delete(address);
  }

  unshared(address: string): { wasRefused: boolean } | undefined {
    const mark = this.#unshared.get(address);
    return mark && mark.until > this.#clock.now() ? mark : undefined;
  }

  #expireLater(id: string): () => void {
    return this.#clock.after(FILL_SILENCE_MS, () => this.end(id, false));
  }

  #releaseBy(fill: OpenFill, at: number): void {
    if (fill.deadline && fill.deadline.at <= at) return;
    fill.deadline?.cancel();
    const ms = Math.max(0, at - this.#clock.now());
    fill.deadline = { at, cancel: this.#clock.after(ms, () => this.#release(fill, false)) };
  }

  #release(fill: OpenFill, isWorthWaitingAgain: boolean): void {
    this.unseat(fill);
    fill.release.resolve(isWorthWaitingAgain);
  }
}
