import { DurableObject } from "cloudflare:workers";
import { LRUCache } from "lru-cache";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { withDeadline } from "#lib/deadline";
import { eventOf } from "#lib/journal/events";
import { lostEntry, Tally } from "#lib/journal/tally";
import { migrate } from "#lib/object-schema";
import type { NewEvent } from "#schemas/event";
import type { JournalVitals } from "#schemas/health";
import type { JournalPage } from "#schemas/journal";
import { JOURNAL_EVERY_MS, JOURNAL_PATIENCE_MS } from "#schemas/limits";
import type { JournalService } from "#schemas/rpc/monitoring";

/** A page that could not be stored, and when that was first tried. */
const HELD = "held";
type Held = JournalPage & { since: number };

/** The count of what was given up on, until a page has told of it. */
const LOST = "lost";

const STORE_MS = 10_000;

/**
 * Sums what every isolate has noted, and stores it at a pace. Entries wait in memory, for less time than it takes an
 * idle object to be evicted. Its own failures go to the log alone.
 */
export abstract class JournalKeeper<Env> extends DurableObject<Env> implements JournalService {
  readonly #kv = this.ctx.storage.kv;
  readonly #tally = new Tally();
  readonly #seen = new LRUCache<string, true>({ max: 4096 });
  #nextStoreAt = 0;

  protected abstract store(events: NewEvent[], identity: string): Promise<void>;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, "journal", []);
  }

  async record({ identity, entries }: JournalPage): Promise<void> {
    if (!this.#seen.has(identity)) for (const entry of entries) this.#tally.add(entry);
    this.#seen.set(identity, true);
    await this.#schedule();
  }

  async vitals(): Promise<JournalVitals> {
    const held = this.#kv.get<Held>(HELD);
    return {
      waitingEntries: this.#tally.size + (held?.entries.length ?? 0),
      lostEntries: this.#kv.get<number>(LOST) ?? 0,
      isFailing: held !== undefined,
    };
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    this.#nextStoreAt = Date.now() + JOURNAL_EVERY_MS;
    const page = this.#kv.get<Held>(HELD) ?? this.#nextPage();
    if (!page) return;
    try {
      await withDeadline(
        this.store(page.entries.map(eventOf), page.identity),
        STORE_MS,
        "The system dataset",
      );
      this.#kv.delete(HELD);
    } catch (error) {
      console.warn(`Headland's own events could not be stored: ${error}`);
      this.#hold(page);
    }
    if (this.#tally.size > 0 || this.#kv.get(HELD)) await this.#schedule();
  }

  #schedule(): Promise<void> {
    return wakeBy(this.ctx.storage, Math.max(Date.now(), this.#nextStoreAt));
  }

  /** A loss is told of only along with something else, or a store that stays down would be tried for ever. */
  #nextPage(): Held | undefined {
    if (this.#tally.size === 0) return undefined;
    const since = Date.now();
    const lost = this.#kv.get<number>(LOST);
    if (lost) {
      this.#tally.add(lostEntry(lost, since));
      this.#kv.delete(LOST);
    }
    return { ...this.#tally.take(), since };
  }

  #hold(page: Held): void {
    if (Date.now() - page.since < JOURNAL_PATIENCE_MS) {
      if (!this.#kv.get(HELD)) this.#kv.put(HELD, page);
      return;
    }
    this.#kv.put(
      LOST,
      page.entries.reduce((sum, { count }) => sum + count, 0),
    );
    this.#kv.delete(HELD);
  }
}
