import { Allowance } from "#lib/allowance";
import { sleep } from "#lib/deadline";
import { Problem } from "#lib/problem";
import { MAX_SHARD_QUERIES, WAITING_QUERIES } from "#schemas/limits";
import { ownQueries, sharedQueries } from "./isolate.ts";

const POLL_MS = 5;

type Release = () => void;

/** The isolate's places that each shard has. One that is reset runs no `finally`, so its next life gives them back. */
const placesByShard = new Map<string, Set<Release>>();

/** Lets a shard's queries run in the order that they came, as it and its isolate have room. */
export class QueryTurns {
  readonly #workspace: string;
  readonly #shard: string;
  readonly #places = new Set<Release>();
  readonly #running = new Allowance(MAX_SHARD_QUERIES);
  /** Oldest first. */
  readonly #waiting: { since: number }[] = [];
  #lastInLine: Promise<unknown> = Promise.resolve();

  constructor(workspace: string, shard: string) {
    this.#workspace = workspace;
    this.#shard = shard;
    for (const release of placesByShard.get(shard) ?? []) release();
    placesByShard.delete(shard);
  }

  async run<Result>(query: () => Promise<Result>): Promise<Result> {
    const [oldest] = this.#waiting;
    const waitedMs = oldest ? Date.now() - oldest.since : 0;
    if (this.#waiting.length >= WAITING_QUERIES.count || waitedMs >= WAITING_QUERIES.ms) {
      throw new Problem(429, "Too many of this environment's queries are waiting to run.", { retryAfter: 5 });
    }
    this.#waiting.push({ since: Date.now() });
    const turn = this.#lastInLine.then(() => this.#awaitRoom());
    this.#lastInLine = turn;
    const release = await turn;
    placesByShard.set(this.#shard, this.#places.add(release));
    try {
      return await query();
    } finally {
      release();
      this.#places.delete(release);
      if (this.#places.size === 0) placesByShard.delete(this.#shard);
    }
  }

  async #awaitRoom(): Promise<Release> {
    const inShard = await whenGiven(() => this.#running.take(1));
    // However many shards one workspace keeps busy, another finds a place of its own.
    const own = () =>
      ownQueries.isHeldBy(this.#workspace) ? undefined : ownQueries.take(1, this.#workspace);
    const inIsolate = await whenGiven(() => own() ?? sharedQueries.take(1));
    this.#waiting.shift();
    return () => {
      inShard();
      inIsolate();
    };
  }
}

/** Asks again and again, since one object cannot settle another's promise. Only the first in line does. */
async function whenGiven<Share>(ask: () => Share | undefined): Promise<Share> {
  for (;;) {
    const share = ask();
    if (share) return share;
    await sleep(POLL_MS);
  }
}
