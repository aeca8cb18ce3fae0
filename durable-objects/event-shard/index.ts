import { DurableObject } from "cloudflare:workers";
import { isRunningOut, overdueSince, renew } from "#lib/alarm";
import { forget } from "#lib/blocks/caches";
import { wholeBlock } from "#lib/blocks/snapshot";
import type { Table } from "#lib/columns/table";
import type { ConfigBindings } from "#lib/config/reader";
import { FOLLOWERS, type FollowerBindings, PROBES, RETRACTORS } from "#lib/followers/all";
import { Problem, settle, unwrap } from "#lib/problem";
import { answer, type ShardRequest } from "#lib/query/shard";
import { prefixOf, shardName } from "#lib/segments/keys";
import {
  type DeletionOrder,
  type Placement,
  type SequenceRange,
  type ShardService,
  STALE_LAYOUT,
} from "#lib/stores/shard-service";
import { JOURNAL_EVERY_MS, MAX_UNSEALED_MS } from "#schemas/limits";
import type { Outcome } from "#schemas/problem";
import type { Watcher } from "#schemas/query-plan";
import { TailFeed } from "../live-tail/feed.ts";
import type { TailBindings } from "../live-tail/index.ts";
import { follow } from "./chores/follow.ts";
import { retract } from "./chores/retract.ts";
import { seal } from "./chores/seal.ts";
import { collectGarbage, trimLog } from "./chores/sweep.ts";
import { Committer } from "./committer.ts";
import { Contents } from "./contents.ts";
import { Database } from "./database.ts";
import { Housekeeper } from "./housekeeper.ts";
import { caches, pieceCaches } from "./isolate.ts";
import { readPiece } from "./moving/piece.ts";
import { Received } from "./moving/received.ts";
import { reachOf, standingOf } from "./moving/standing.ts";
import { filesOf, usageOf } from "./reports.ts";
import { ShardState } from "./state.ts";
import { noteLags, type Shard, vitalsOf } from "./vitals.ts";

export interface ShardBindings extends ConfigBindings, TailBindings, FollowerBindings {
  SEGMENTS: R2Bucket;
  EVENT_SHARDS: DurableObjectNamespace<EventShard>;
}

/** A share of one environment's events: a write-ahead log, and the segments in R2 that it is sealed to. */
export class EventShard extends DurableObject<ShardBindings> implements ShardService {
  readonly #tail = new TailFeed(this.ctx, this.env);
  readonly #db = new Database(this.ctx.storage);
  #shard = this.#open(ShardState.load(this.#db));
  #nextLookAt = 0;

  configure(placement: Placement) {
    return this.#serve(placement, () => undefined);
  }

  append(placement: Placement, batch: Table, fingerprint?: string, isUnhurried?: boolean) {
    return this.#serve(placement, ({ committer }) => committer.add(batch, fingerprint, isUnhurried));
  }

  remembers(placement: Placement, fingerprint: string) {
    return this.#serve(placement, ({ committer }) => committer.remembers(fingerprint));
  }

  appendCopies(placement: Placement, copies: Table) {
    return this.#serve(placement, async ({ contents, committer }) => {
      const received = new Received(contents);
      const fresh = received.admit(copies);
      if (fresh.timestamps.length > 0) await committer.addAlone(fresh, () => received.save());
      return fresh.timestamps.length;
    });
  }

  knownAmong(placement: Placement, ids: readonly string[]) {
    return this.#serve(placement, ({ contents }) => {
      const received = new Received(contents);
      return ids.filter((id) => received.has(id));
    });
  }

  query(placement: Placement, request: ShardRequest, before?: number) {
    return this.#serve(placement, ({ contents, housekeeper }) =>
      contents
        .read((snapshot) => answer(snapshot, request), before)
        .finally(() => housekeeper.arm([trimLog, collectGarbage])),
    );
  }

  watch(placement: Placement, watcher: Watcher) {
    return this.#serve(placement, () => this.#tail.watch(watcher));
  }

  usage(placement: Placement) {
    return this.#serve(placement, ({ contents, housekeeper }) => usageOf(contents, housekeeper.isBusy));
  }

  async vitals() {
    const vitals = vitalsOf(this.#shard, Date.now());
    await overdueSince(this.ctx.storage, Date.now() - vitals.unsealedMs + MAX_UNSEALED_MS);
    return vitals;
  }

  seal(placement: Placement) {
    return this.#serve(placement, async ({ contents, housekeeper }) => {
      const { end } = contents.log;
      contents.state.update({ sealWanted: end });
      contents.followers.deliver();
      const isSealed = () => contents.state.current.sealedUpTo >= end && !housekeeper.isBusy;
      await housekeeper.until(() => isSealed() && contents.followers.haveTried(end));
      return usageOf(contents, housekeeper.isBusy);
    });
  }

  files(placement: Placement, after: string, limit: number) {
    return this.#serve(placement, ({ contents }) => filesOf(contents, after, limit));
  }

  erase(placement: Placement, order: DeletionOrder) {
    return this.#serve(placement, async ({ contents: { deletions, followers, log, state }, housekeeper }) => {
      deletions.add(order, placement.shards, log.end);
      state.update({ sealWanted: log.end });
      followers.deliver();
      await housekeeper.until(() => deletions.list(order.id, 1)[0]?.status === "complete");
      return deletions.list(order.id, 1);
    });
  }

  deletions(placement: Placement, upTo: string, limit: number) {
    return this.#serve(placement, ({ contents }) => contents.deletions.list(upTo, limit));
  }

  enrol(placement: Placement, migration: string) {
    return this.#serve(placement, ({ contents }) => contents.erasures.enrol(migration));
  }

  release(placement: Placement, migration: string) {
    return this.#serve(placement, ({ contents }) => contents.erasures.release(migration));
  }

  standing(placement: Placement, migration: string, cursor: number) {
    return this.#serve(placement, ({ contents }) => standingOf(contents, migration, cursor));
  }

  reach(placement: Placement) {
    return this.#serve(placement, ({ contents }) => reachOf(contents));
  }

  piece(placement: Placement, range: SequenceRange, most: number) {
    return this.#serve(placement, ({ contents, housekeeper }) =>
      readPiece(contents, range, most).finally(() => housekeeper.arm([trimLog, collectGarbage])),
    );
  }

  nextErasure(placement: Placement, migration: string) {
    return this.#serve(placement, ({ contents }) => contents.erasures.next(migration));
  }

  finishErasure(placement: Placement, serial: number, againAt?: number) {
    return this.#serve(placement, ({ contents }) => contents.erasures.finish(serial, againAt));
  }

  /** The files are left to the caller, which deletes everything under the environment's prefix. */
  async destroy(placement: Placement): Promise<number> {
    const { contents, committer, housekeeper } = this.#shardFor(placement);
    committer.commit();
    contents.state.update({ destroyed: true });
    await Promise.all([housekeeper.idle(), contents.followers.idle()]);
    this.#db.clear();
    await this.ctx.storage.deleteAlarm();
    for (const prefix of [contents.origin, prefixOf(placement.tenant)]) forget(caches, prefix);
    forget(pieceCaches, prefixOf(placement.tenant));
    return contents.state.current.placement.shards;
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    this.#noteLags();
    await this.#shard?.housekeeper.alarm();
  }

  #open(state: ShardState): Shard;
  #open(state: ShardState | undefined): Shard | undefined;
  #open(state: ShardState | undefined): Shard | undefined {
    if (!state) return undefined;
    const contents = new Contents(this.#db, state, this.env.SEGMENTS, {
      deliver: (name, stretch) => FOLLOWERS[name](stretch, this.env, this.ctx),
      probe: (name) => PROBES[name](state.current.placement.tenant, this.env),
      retract: async (name, retraction) => RETRACTORS[name]?.retract(retraction, this.env),
      onProgress: () => housekeeper.arm([follow, trimLog, retract]),
    });
    const housekeeper: Housekeeper = new Housekeeper(contents, this.ctx.storage);
    const committer = new Committer(contents.log, contents.identities, (entries) => {
      this.#tail.offer(() => wholeBlock(contents.log.partOf(entries).open(), contents.origin));
      contents.followers.wake();
      this.#noteLags();
      return housekeeper.arm([follow, seal]);
    });
    return { contents, committer, housekeeper };
  }

  /** At commits as well as at alarms, since a chore that hangs holds up the alarm. */
  #noteLags(): void {
    if (!this.#shard || Date.now() < this.#nextLookAt) return;
    this.#nextLookAt = Date.now() + JOURNAL_EVERY_MS;
    noteLags(this.#shard);
  }

  #shardFor(placement: Placement): Shard {
    this.#shard ??= this.#open(ShardState.create(this.#db, placement));
    return this.#shard;
  }

  /** Checks a caller's view of the environment, then starts `work` with no pause between the two. */
  #serve<Result>(
    placement: Placement,
    work: (shard: Shard) => Result | Promise<Result>,
  ): Promise<Outcome<Result>> {
    return settle(async () => {
      const known = this.#shard?.contents.state.current.placement.shards ?? 0;
      if (placement.shard > 0 && placement.shards > known) await this.#tellFirstShard(placement);
      const shard = this.#shardFor(placement);
      const { state } = shard.contents;
      if (state.current.destroyed) throw new Problem(404, "The environment has been deleted.");
      if (placement.shards < state.current.placement.shards) {
        throw new Problem(STALE_LAYOUT, "The environment has more shards than the caller knows of.");
      }
      const armed = state.adopt(placement) ? shard.housekeeper.arm() : undefined;
      const [result] = await Promise.all([work(shard), armed]);
      return result;
    });
  }

  /** Every query goes to the first shard. It must know of this one before this one holds anything. */
  async #tellFirstShard(placement: Placement): Promise<void> {
    const first: ShardService = this.env.EVENT_SHARDS.getByName(shardName(placement.tenant, 0));
    unwrap(await first.configure({ ...placement, shard: 0 }));
  }
}
