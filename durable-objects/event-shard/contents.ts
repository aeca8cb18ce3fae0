import { forget } from "#lib/blocks/caches";
import { type Part, PartsSnapshot } from "#lib/blocks/snapshot";
import type { Snapshot } from "#lib/query/block";
import type { Segment } from "#lib/segments/segment";
import type { Database } from "./database.ts";
import { Deletions } from "./deletions.ts";
import { type Courier, Followers } from "./followers/index.ts";
import { Retractions } from "./followers/retractions.ts";
import { Identities } from "./identities.ts";
import { caches } from "./isolate.ts";
import { Log } from "./log.ts";
import { Manifest } from "./manifest.ts";
import { cutPart } from "./moving/cut.ts";
import { Erasures } from "./moving/erasures.ts";
import { QueryTurns } from "./query-turns.ts";
import type { ShardState } from "./state.ts";

/** What an open snapshot needs kept. */
interface Reader {
  logFrom: number;
  segments: readonly Segment[];
}

/** All that a shard holds, and who is reading it. */
export class Contents {
  readonly log: Log;
  readonly manifest: Manifest;
  readonly identities: Identities;
  readonly deletions: Deletions;
  readonly followers: Followers;
  readonly retractions: Retractions;
  readonly erasures: Erasures;
  readonly #queries: QueryTurns;
  readonly #readers = new Set<Reader>();

  constructor(
    readonly db: Database,
    readonly state: ShardState,
    bucket: R2Bucket,
    readonly courier: Courier,
  ) {
    const { origin, sealedUpTo } = state.current;
    // What an earlier instance cached may be from a commit that it failed to make durable.
    forget(caches, origin);
    this.deletions = new Deletions(db);
    this.log = new Log(db, state);
    this.manifest = new Manifest(db, state, bucket);
    this.identities = new Identities(db, origin, this.log.fingerprints(sealedUpTo, this.log.end));
    this.followers = new Followers(this);
    this.retractions = new Retractions(db);
    this.erasures = new Erasures(db);
    this.#queries = new QueryTurns(state.current.placement.tenant.workspace, origin);
  }

  get origin(): string {
    return this.state.current.origin;
  }

  /** Runs `work` on the events as they stand, or for a query that reads everything on those before a sequence. */
  read<Result>(work: (snapshot: Snapshot) => Promise<Result>, before?: number): Promise<Result> {
    return this.#queries.run(() =>
      this.holding(async (segments) => {
        const { keptFrom } = this.state;
        const parts =
          before === undefined
            ? [...this.log.parts(), ...segments.map((segment) => this.manifest.partOf(segment))]
            : await this.#partsBefore(segments, before);
        const kept = parts.filter(({ extent }) => extent.maxTime >= keptFrom);
        return work(new PartsSnapshot(kept, this.origin, caches));
      }),
    );
  }

  /** Starts `work` at once on the segments as they stand. Neither they nor the unsealed log go until it ends. */
  async holding<Result>(work: (segments: readonly Segment[]) => Promise<Result>): Promise<Result> {
    const reader = { logFrom: this.state.current.sealedUpTo, segments: this.manifest.live };
    this.#readers.add(reader);
    try {
      return await work(reader.segments);
    } finally {
      this.#readers.delete(reader);
    }
  }

  /** The sequence from which the log must be kept. */
  get logNeededFrom(): number {
    const readFrom = Array.from(this.#readers, ({ logFrom }) => logFrom);
    return Math.min(this.state.current.sealedUpTo, this.log.startOfRow(this.followers.passed), ...readFrom);
  }

  isBeingRead(segment: Segment): boolean {
    return [...this.#readers].some(({ segments }) => segments.includes(segment));
  }

  async #partsBefore(segments: readonly Segment[], before: number): Promise<Part[]> {
    const begun = segments.filter(
      ({ series, firstSequence }) => series.level === 0 && firstSequence < before,
    );
    const partsOf = (areWhole: boolean) =>
      begun
        .filter(({ lastSequence }) => lastSequence < before === areWhole)
        .map((each) => this.manifest.partOf(each));
    const parts = partsOf(true);
    for (const part of [...this.log.parts(), ...partsOf(false)]) parts.push(...(await cutPart(part, before)));
    return parts;
  }
}
