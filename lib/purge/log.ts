import type { Clock } from "#lib/clock";
import { MAX_DELIVERY, RECEIPT_RETENTION_MS } from "#schemas/limits";
import type { Confirmation, Position, Purge, PurgeKey } from "#schemas/purge";
import { advance, covers, cursorOf, merge } from "./position.ts";
import {
  isConfirmed,
  owing,
  type Progress,
  regionalConfirmation,
  type Submission,
  type Target,
} from "./progress.ts";
import { Runs } from "./runs.ts";
import { EVERYTHING } from "./selector.ts";
import type { RelayStore } from "./store.ts";

export interface LogParts {
  region: string;
  store: RelayStore;
  clock: Clock;
  maxLogged: number;
  onConfirmed(progress: Progress): void;
}

/** Takes the place of every purge from a source up to a number, for one who missed some of them. */
const standIn = ({ source, seq }: PurgeKey): Purge => ({
  source,
  seq,
  follows: 0,
  selector: EVERYTHING,
  soft: false,
});

/**
 * A relay's log: the purges that someone may still lack or ask about, and who has yet to confirm each.
 * Confirmations can be asked for again, so they are kept in memory until a receipt or a repair needs them stored.
 */
export class PurgeLog {
  readonly #parts: LogParts;
  readonly #runs = new Runs<Progress>();
  readonly #unsaved = new Set<Progress>();
  #trimmed: Position;
  #position: Position;
  #released: Position;

  constructor(parts: LogParts) {
    const logged = parts.store.logged();
    this.#parts = parts;
    for (const progress of logged) this.#runs.add(progress);
    this.#trimmed = parts.store.load("trimmed") ?? {};
    this.#position = logged.reduce(advance, this.#trimmed);
    this.#released = { [parts.region]: cursorOf(this.#trimmed, parts.region) };
  }

  get position(): Position {
    return this.#position;
  }

  get trimmed(): Position {
    return this.#trimmed;
  }

  /** Purges up to here have been confirmed everywhere, as their sources say. */
  get released(): Position {
    return this.#released;
  }

  /** In order for each source. */
  get entries(): Progress[] {
    return this.#runs.all.flat();
  }

  /** Logs the next purge from its source, as owed to `targets`. */
  append(purge: Purge, targets: readonly Target[], receivedAt: number, submission?: Submission): void {
    const { source, seq, follows } = purge;
    const progress: Progress = {
      source,
      seq,
      follows,
      receivedAt,
      targets: Object.fromEntries(targets.map((target) => [target, null])),
      confirmedAt: targets.length === 0 ? receivedAt : null,
      submission,
    };
    this.#parts.store.append(purge, progress);
    this.#runs.add(progress);
    this.#position = advance(this.#position, purge);
  }

  /** The entry for exactly this purge, and not for one that stands in for it. */
  find({ source, seq, follows }: PurgeKey & { follows: number }): Progress | undefined {
    const [progress] = this.#runs.after({ source, seq: seq - 1 }, 1);
    return progress?.seq === seq && progress.follows === follows ? progress : undefined;
  }

  confirm(progress: Progress, target: Target, { executedAt, matched }: Confirmation): void {
    const earlier = progress.targets[target];
    if (earlier === undefined || (earlier && (earlier.matched !== null || matched === null))) return;
    progress.targets[target] = { executedAt: earlier?.executedAt ?? executedAt, matched };
    if (progress.submission) this.#unsaved.add(progress);
    if (progress.confirmedAt !== null || !isConfirmed(progress)) return;
    progress.confirmedAt = this.#parts.clock.now();
    this.#parts.onConfirmed(progress);
  }

  /** What this region can say of a purge that it has logged, itself or through one that stands in for it. */
  confirmationOf(purge: Purge): Confirmation | null {
    if (covers(this.#trimmed, purge)) return { executedAt: this.#parts.clock.now(), matched: 0 };
    return covers(this.#position, purge) ? regionalConfirmation(this.#runs.spanning(purge)) : null;
  }

  /** As many of some entries' purges as one delivery takes. */
  read(entries: Iterable<Progress>): Purge[] {
    const purges: Purge[] = [];
    let characters = 0;
    for (const progress of entries) {
      const purge = this.#parts.store.purge(progress);
      if (!purge) continue;
      purges.push(purge);
      characters += JSON.stringify(purge.selector).length;
      if (purges.length >= MAX_DELIVERY.purges || characters >= MAX_DELIVERY.characters) break;
    }
    return purges;
  }

  /** The next delivery for one who is at a position. Behind what is trimmed, it must drop everything. */
  missedBy(position: Position, sources = Object.keys(this.#position)): Purge[] {
    const standIns = sources
      .map((source) => ({ source, seq: cursorOf(this.#trimmed, source) }))
      .filter((key) => !covers(position, key));
    const logged = sources.flatMap((source) =>
      this.#runs.after({ source, seq: cursorOf(position, source) }, MAX_DELIVERY.purges),
    );
    return [...standIns.map(standIn), ...this.read(logged)];
  }

  /** Stores the confirmations of one of our own purges, or of them all. */
  save(...entries: Progress[]): void {
    for (const progress of entries.length > 0 ? entries : this.#unsaved) {
      if (this.#unsaved.delete(progress)) this.#parts.store.saveProgress(progress);
    }
  }

  /** Drops the oldest purges that nobody will ask about again, and folds more if the log is still too long. */
  trim(released: Position = {}): void {
    const { region, maxLogged } = this.#parts;
    this.#released = merge(this.#released, released);
    const isNeeded = (progress: Progress) =>
      owing(progress).length > 0 || (progress.source !== region && !covers(this.#released, progress));
    let longest: readonly Progress[] = [];
    let length = 0;
    for (const entries of this.#runs.all) {
      const firstNeeded = entries.findIndex(isNeeded);
      const last = entries[(firstNeeded < 0 ? entries.length : firstNeeded) - 1];
      if (last) this.#dropUpTo(last);
      if (entries.length > longest.length) longest = entries;
      length += entries.length;
    }
    if (length > maxLogged) this.#fold(longest.slice(0, (longest.length >> 1) + 1));
  }

  /** Takes purges as done without their ever arriving. Only a relay that has no nodes may. */
  skipTo(position: Position): void {
    for (const [source, seq] of Object.entries(position)) {
      if (source !== this.#parts.region && !covers(this.#position, { source, seq }))
        this.#dropUpTo({ source, seq });
    }
  }

  clear(): void {
    this.#parts.store.clear();
    this.#runs.clear();
    this.#unsaved.clear();
  }

  #dropUpTo(key: PurgeKey): void {
    const { region, store, clock } = this.#parts;
    const trimmed = advance(this.#trimmed, key);
    const [oldest] = this.#runs.after({ source: key.source, seq: 0 }, 1);
    store.transaction(() => {
      if (oldest?.source === region && !oldest.submission) {
        store.settle(cursorOf(this.#trimmed, region), oldest.seq, oldest.confirmedAt ?? clock.now());
      }
      store.save("trimmed", trimmed);
      this.#removeUpTo(key);
    });
    this.#trimmed = trimmed;
    this.#position = advance(this.#position, key);
    if (key.source === region) this.#released = advance(this.#released, key);
  }

  /** Replaces the oldest entries from a source with one that is owed to all who owed any of them. */
  #fold(entries: Progress[]): void {
    const last = entries.at(-1);
    if (!last || entries.length < 2) return;
    const folded: Progress = {
      source: last.source,
      seq: last.seq,
      follows: 0,
      receivedAt: last.receivedAt,
      targets: Object.fromEntries(entries.flatMap(owing).map((target) => [target, null])),
      confirmedAt: null,
    };
    this.#parts.store.transaction(() => {
      this.#removeUpTo(last);
      this.#parts.store.append(standIn(last), folded);
    });
    this.#runs.add(folded);
  }

  /** Our own purges leave their receipts behind. */
  #removeUpTo(key: PurgeKey): void {
    const { store, clock } = this.#parts;
    const own = this.#runs.removeUpTo(key).filter(({ submission }) => submission);
    if (own.length > 0) store.archive(own, clock.now() - RECEIPT_RETENTION_MS);
    store.removeUpTo(key);
    for (const progress of own) this.#unsaved.delete(progress);
  }
}
