import type { Clock } from "#lib/clock";
import { MAX_LOOKUPS_A_CALL } from "#schemas/limits";
import type { Answer, Ask } from "../node/protocol.ts";
import { type NodePlace, nodeName } from "../place.ts";
import type { Topology } from "../topology.ts";

/** A batch is sent at once, so one that is still open after this was begun by a request that has been cut short. */
const ORPHANED_MS = 50;

interface Batch {
  openedAt: number;
  asks: Ask[];
  waiters: PromiseWithResolvers<Answer>[];
}

interface Lane {
  name: string;
  calls: number;
  /** Not sent yet. */
  open?: Batch;
}

/**
 * Sends an isolate's lookups to their nodes. One that finds its node idle goes alone. Those that come while
 * a call is out share the next, since it is calls that a node has too few of, and that Cloudflare bills.
 * Each is answered after it was asked, so sharing takes nothing from a purge's guarantee.
 */
export class Lookups {
  readonly #clock: Clock;
  readonly #lanes = new Map<string, Lane>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The caller must keep its request alive until this settles, and not wait for ever: it may be another's call. */
  ask(topology: Pick<Topology, "node">, place: NodePlace, ask: Ask): Promise<Answer> {
    const name = nodeName(place);
    const lane = this.#lanes.get(name);
    if (!lane) return this.#during({ name, calls: 0 }, () => topology.node(place).lookup(place, ask));

    const now = this.#clock.now();
    let batch = lane.open;
    if (!batch || batch.asks.length >= MAX_LOOKUPS_A_CALL || now - batch.openedAt > ORPHANED_MS) {
      batch = { openedAt: now, asks: [], waiters: [] };
      void this.#send(lane, batch, (asks) => topology.node(place).lookupAll(place, asks));
    }
    // Each request needs a promise of its own, made in just this way. One that optimised code makes, with
    // `new` or `async`, does not know its request, and the runtime would resume the waiter inside the sender's.
    const waiter = Promise.withResolvers<Answer>();
    batch.asks.push(ask);
    batch.waiters.push(waiter);
    return waiter.promise;
  }

  async #send(lane: Lane, batch: Batch, lookupAll: (asks: Ask[]) => Promise<Answer[]>): Promise<void> {
    lane.open = batch;
    try {
      const answers = await this.#during(lane, async () => {
        await new Promise<void>((resolve) => this.#clock.after(0, resolve));
        if (lane.open === batch) lane.open = undefined;
        return lookupAll(batch.asks);
      });
      for (const [index, answer] of answers.entries()) batch.waiters[index]?.resolve(answer);
    } catch (error) {
      for (const { reject } of batch.waiters) reject(error);
    }
  }

  async #during<T>(lane: Lane, call: () => Promise<T>): Promise<T> {
    if (lane.calls++ === 0) this.#lanes.set(lane.name, lane);
    try {
      return await call();
    } finally {
      if (--lane.calls === 0) this.#lanes.delete(lane.name);
    }
  }
}
