import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { systemClock } from "#lib/clock";
import { Node } from "#lib/edge/node/node";
import type { Abandonment, Ask, Commit, NodeService } from "#lib/edge/node/protocol";
import { bodyPrefix, type NodePlace } from "#lib/edge/place";
import { type TopologyBindings, topologyOf } from "#lib/edge/topology";
import { noteFault } from "#lib/journal/note";
import { migrate, refuseNewer } from "#lib/object-schema";
import { unwrap } from "#lib/problem";
import type { Delivery, Position } from "#schemas/purge";
import { SCHEMA } from "./schema.ts";
import { BucketShelf } from "./shelf.ts";
import { SqlNodeStore } from "./store.ts";

export interface CacheNodeBindings extends TopologyBindings {
  BODIES: R2Bucket;
}

const RETRY_MS = 5000;

/** Gives a `Node` its storage, its alarm and its relay. */
export class CacheNode extends DurableObject<CacheNodeBindings> implements NodeService {
  #open: { node: Node; store: SqlNodeStore } | undefined;
  /** Bodies that may yet land in R2. */
  #moving: Promise<number> | undefined;
  /** While it waits for its last leases to end, it refuses every other call. */
  #retiring: Promise<void> | undefined;
  #wakeAt = Infinity;

  constructor(ctx: DurableObjectState, env: CacheNodeBindings) {
    super(ctx, env);
    refuseNewer(ctx.storage, "cache node", SCHEMA);
  }

  async lookup(place: NodePlace, ask: Ask) {
    return this.#at(place).node.lookup(ask);
  }

  async lookupAll(place: NodePlace, asks: Ask[]) {
    return this.#at(place).node.lookupAll(asks);
  }

  async lookupAfter(place: NodePlace, position: Position, ask: Ask) {
    return this.#at(place).node.lookupAfter(position, ask);
  }

  async avoidShield(place: NodePlace) {
    if (!this.#isUnused) this.#at(place).node.avoidShield();
  }

  async join(place: NodePlace, fill: string, ask: Ask, waitMs: number) {
    return this.#at(place).node.join(fill, ask, waitMs);
  }

  async expectBody(place: NodePlace, fill: string) {
    return this.#at(place).node.expectBody(fill);
  }

  async commit(place: NodePlace, fill: string, commit: Commit) {
    return this.#at(place).node.commit(fill, commit);
  }

  async abandon(place: NodePlace, fill: string, why: Abandonment) {
    this.#at(place).node.abandon(fill, why);
  }

  async renew(place: NodePlace, url: string, version: string, leaseMs: number) {
    return this.#at(place).node.renew(url, version, leaseMs);
  }

  async invalidate(place: NodePlace, url: string) {
    if (!this.#isUnused) await this.#at(place).node.invalidate(url);
  }

  async invalidateTags(place: NodePlace, tags: string[]) {
    if (!this.#isUnused) await this.#at(place).node.invalidateTags(tags);
  }

  async inspect(place: NodePlace, url: string) {
    return this.#isUnused ? { entries: [], removals: [] } : this.#at(place).node.inspect(url);
  }

  async deliver(place: NodePlace, delivery: Delivery) {
    return this.#at(place).node.deliver(delivery);
  }

  /** Drops everything. Its relay has stopped enrolling it, so it cannot fill again. */
  async retire(place: NodePlace) {
    this.#retiring ??= this.#empty(place).finally(() => {
      this.#retiring = undefined;
    });
    await this.#retiring;
    await this.#moving;
    await this.#shelfOf(place).clear();
  }

  async #empty(place: NodePlace): Promise<void> {
    // Timers fire in order, so one that is set inside the block would wait for ever behind one that it keeps out.
    if (!this.#isUnused) await this.#at(place).node.retire();
    await this.ctx.blockConcurrencyWhile(async () => {
      this.#close();
      await this.ctx.storage.deleteAlarm();
      await this.ctx.storage.deleteAll();
    });
  }

  override async alarm(info?: AlarmInvocationInfo) {
    if (isRunningOut(info)) return renew(this.ctx);
    const { storage } = this.ctx;
    const place = storage.kv.get<NodePlace>("place");
    if (!place) return;
    // R2 may refuse writes or deletions, and that must hold up neither the other nor the sweep.
    const choresAt = await this.#attempt(() => this.#at(place).node.doChores());
    this.#moving = this.#attempt(() => this.#at(place).node.moveBodies());
    const movesAt = await this.#moving;
    const deletionsAt = await this.#attempt(() =>
      this.#at(place).store.garbage.collect(this.#shelfOf(place)),
    );
    const next = Math.min(choresAt, movesAt, deletionsAt);
    if (next < Infinity && !this.#isUnused) await wakeBy(storage, next);
  }

  /** Does one of the alarm's steps, unless the node has retired meanwhile. Gives the time at which it is next due. */
  async #attempt(step: () => number | undefined | Promise<number | undefined>): Promise<number> {
    try {
      return this.#isUnused ? Infinity : ((await step()) ?? Infinity);
    } catch (error) {
      if (!this.#isUnused && !this.#retiring) noteFault("cache", "A chore of a cache node failed.", error);
      return Date.now() + RETRY_MS;
    }
  }

  /** A node that never enrols is never retired, so a call that can do without tables must not make them. */
  get #isUnused(): boolean {
    return !this.#open && this.ctx.storage.kv.get("version") === undefined;
  }

  #shelfOf(place: NodePlace): BucketShelf {
    return new BucketShelf(this.env.BODIES, bodyPrefix(place));
  }

  #at(place: NodePlace) {
    if (this.#retiring) throw new Error("The cache node is retiring.");
    if (this.#open) return this.#open;
    const { storage } = this.ctx;
    migrate(storage, "cache node", SCHEMA);
    if (!storage.kv.get("place")) storage.kv.put("place", place);
    const wake = (at: number) => this.#wake(at);
    const shelf = this.#shelfOf(place);
    const store = new SqlNodeStore({ storage, shelf, wake, onRollback: () => this.#close() });
    const node = new Node({
      store,
      clock: systemClock,
      newId: () => crypto.randomUUID(),
      enrol: async () => unwrap(await topologyOf(this.env).relay(place).enrol(place)),
      contactMs: () => topologyOf(this.env).relay(place).contactMs(place),
      wake,
    });
    this.#open = { node, store };
    return this.#open;
  }

  /** One transaction may ask many times, and each setting of the alarm is billed as a row. */
  #wake(at: number): void {
    const isArranged = this.#wakeAt < Infinity;
    this.#wakeAt = Math.min(this.#wakeAt, at);
    if (isArranged) return;
    const arrange = () => {
      const earliest = this.#wakeAt;
      this.#wakeAt = Infinity;
      return wakeBy(this.ctx.storage, earliest);
    };
    this.ctx.waitUntil(Promise.resolve().then(arrange));
  }

  #close(): void {
    this.#open?.node.close();
    this.#open?.store.close();
    this.#open = undefined;
  }
}
