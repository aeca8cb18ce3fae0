import { type Clock, sleepUntil, within } from "#lib/clock";
import type { Confirmation, Delivery, DeliveryReport, Position, Purge } from "#schemas/purge";
import { Leases } from "../../purge/leases.ts";
import { PendingList } from "../../purge/pending.ts";
import { advance, covers, includes, isNext, merge } from "../../purge/position.ts";
import { type Matcher, matcherOf } from "../../purge/selector.ts";
import type { Listed, NodeState, NodeStore } from "./store.ts";

export interface NodeParts {
  store: NodeStore;
  clock: Clock;
  newId(): string;
  /** Joins the relay, and gives the position after which it will send every purge. */
  enrol(): Promise<Position>;
  /** Asks the relay for how long the region counts as in touch with its peers. */
  contactMs(): Promise<number>;
  /** Has `doChores` called at this time or sooner. */
  wake(at: number): void;
}

/** Index look-ups and entries in a purge that is swept before it is confirmed, and so is counted at once. */
const SWEEP_ON_ARRIVAL = 64;
/** How long a larger one waits for its sweep, so that its confirmation does not wait behind that. */
const SWEEP_DELAY_MS = 50;
/** Look-ups and entries swept in one alarm. Hits are served between alarms. */
const SWEEP_IN_ALARM = 256;
/** How long after the last lease the stored flag is lowered, so that steady traffic does not rewrite it. */
const LEASE_FLAG_MS = 3000;
/** The source of the purges that unsafe requests make. They stay on one node, and are in no position. */
const UNSAFE_REQUEST = "unsafe request";

/** The side of a node that answers for purges: its position, its pending list and its leases. */
export class Ledger {
  readonly pending: PendingList;
  readonly #parts: NodeParts;
  readonly #leases: Leases;
  /** Lookups from other regions that wait for purges to arrive. */
  readonly #catchingUp = new Set<{ position: Position; resolve(hasReached: true): void }>();
  #state: NodeState;
  #enrolling: Promise<void> | undefined;
  #isClosed = false;

  constructor(parts: NodeParts) {
    this.#parts = parts;
    this.#state = parts.store.loadState() ?? { tick: 0, leasesMayBeOut: false };
    this.pending = new PendingList(parts.store.pending, parts.store.entries);
    this.#leases = new Leases(parts.clock, this.#state.leasesMayBeOut);
  }

  get isEnrolled(): boolean {
    return this.#state.position !== undefined && !this.#isClosed;
  }

  get position(): Position {
    return this.#state.position ?? {};
  }

  get tick(): number {
    return this.#state.tick;
  }

  /** A node may begin no fill until its relay has durably promised it every later purge. */
  enrol(): Promise<void> {
    this.#enrolling ??= this.#parts
      .enrol()
      .then((position) => this.#change({ position: merge(this.position, position) }))
      .finally(() => {
        this.#enrolling = undefined;
      });
    return this.#enrolling;
  }

  /** The tier check: whether every purge in another node's position is in force here, or is within `waitMs`. */
  async reach(position: Position, waitMs: number): Promise<boolean> {
    if (includes(this.position, position)) return true;
    const { promise, resolve } = Promise.withResolvers<true>();
    const waiter = { position, resolve };
    this.#catchingUp.add(waiter);
    const hasReached = await within(this.#parts.clock, waitMs, promise);
    this.#catchingUp.delete(waiter);
    return hasReached ?? false;
  }

  /** Puts purges in force, and confirms them once no isolate can be serving what they match. */
  async deliver({ purges, released }: Delivery): Promise<DeliveryReport> {
    const { store, clock, wake } = this.#parts;
    if (!this.isEnrolled) await this.enrol();
    store.transaction(() => {
      store.pending.release(released);
      for (const purge of purges)
        if (isNext(this.position, purge)) this.#apply(purge, advance(this.position, purge));
      this.pending.sweepSmall(SWEEP_ON_ARRIVAL);
    });
    if (!this.pending.isSwept) wake(clock.now() + SWEEP_DELAY_MS);

    const { position } = this;
    for (const waiter of this.#catchingUp) if (includes(position, waiter.position)) waiter.resolve(true);
    const now = clock.now();
    const executedAt = purges.map((purge) =>
      covers(position, purge) ? Math.max(now, this.#leases.endOf(matcherOf(purge.selector))) : undefined,
    );
    await sleepUntil(clock, Math.max(...executedAt.map((time) => time ?? now)));
    this.#refuseIfClosed();
    const confirmations = purges.map((purge, index): Confirmation | null => {
      const time = executedAt[index];
      const matched = store.pending.count(purge);
      return time === undefined ? null : { executedAt: time, matched: matched === undefined ? 0 : matched };
    });
    return { position, confirmations };
  }

  /** Drops tagged responses from this node alone. There may be many, so they are swept as a purge's are. */
  invalidateTags(tags: string[]): Promise<void> {
    const { store, clock, wake } = this.#parts;
    const key = { source: UNSAFE_REQUEST, seq: this.tick + 1 };
    const selector = { urls: [], tags, prefixes: [] };
    store.transaction(() => {
      store.pending.release({ [UNSAFE_REQUEST]: this.tick });
      this.#apply({ ...key, follows: 0, selector, soft: false }, this.#state.position);
      this.pending.sweepSmall(SWEEP_ON_ARRIVAL);
    });
    if (!this.pending.isSwept) wake(clock.now() + SWEEP_DELAY_MS);
    return this.outliveLeases(matcherOf(selector));
  }

  grantLease(entry: Listed, wantedMs: number): number {
    if (!this.#state.leasesMayBeOut) {
      this.#change({ leasesMayBeOut: true });
      this.#parts.wake(this.#parts.clock.now() + LEASE_FLAG_MS);
    }
    return this.#leases.grant(entry.version, entry, wantedMs);
  }

  outliveLeases(matches: Matcher): Promise<void> {
    return sleepUntil(this.#parts.clock, this.#leases.endOf(matches));
  }

  /** Sweeps a while and lowers the lease flag. Gives the time at which there will be more to do. */
  doChores(): number | undefined {
    const { store, clock } = this.#parts;
    store.transaction(() => this.pending.sweep(SWEEP_IN_ALARM));
    if (!this.pending.isSwept) return clock.now();
    if (!this.#state.leasesMayBeOut) return undefined;
    const lowerAt = this.#leases.lastEnd + LEASE_FLAG_MS;
    if (clock.now() < lowerAt) return lowerAt;
    this.#change({ leasesMayBeOut: false });
    return undefined;
  }

  close(): void {
    this.#isClosed = true;
  }

  #apply(purge: Purge, position: Position | undefined): void {
    const tick = this.tick + 1;
    this.pending.add({ purge, tick, arrivedAt: this.#parts.clock.now(), matched: 0 });
    this.#change({ tick, position });
  }

  #change(changes: Partial<NodeState>): void {
    this.#refuseIfClosed();
    const state = { ...this.#state, ...changes };
    this.#parts.store.saveState(state);
    this.#state = state;
  }

  #refuseIfClosed(): void {
    if (this.#isClosed) throw new Error("The cache node was reset during the call.");
  }
}
