import type { Background } from "#lib/background";
import { withDeadline } from "#lib/deadline";
import { SingleFlight } from "#lib/hot-keys/single-flight";
import { noteSetback } from "#lib/journal/note";

const READ_TIMEOUT_MS = 1000;

/** Watches the mirror's revision, and counts up whenever configuration may have changed. */
export class Epoch {
  readonly #polls = new SingleFlight<void>(2 * READ_TIMEOUT_MS);
  #count = 0;
  /** Null before the mirror's first pass, and undefined while KV cannot be read. */
  #revision: string | null | undefined = null;
  #polledAt = Number.NEGATIVE_INFINITY;

  /** The count, if it was checked within `pollMs`. */
  recent(pollMs: number): number | undefined {
    return Date.now() - this.#polledAt < pollMs ? this.#count : undefined;
  }

  /** Checks the revision. One that cannot be read counts as changed, which sends readers on to D1. */
  async poll(readRevision: () => Promise<string | null>, background: Background): Promise<number> {
    const check = async () => {
      const revision = await withDeadline(readRevision(), READ_TIMEOUT_MS, "A read of KV").catch((error) => {
        // Once an outage, since storing the note reads configuration too.
        if (this.#revision !== undefined) noteSetback("config", "KV cannot be read, so D1 is asked.", error);
        return undefined;
      });
      if (revision === undefined || revision !== this.#revision) this.#count++;
      this.#revision = revision;
      this.#polledAt = Date.now();
    };
    const checked = this.#polls.run("revision", background, check).catch(() => this.#count++);
    // While KV is down, requests do not queue up behind its timeouts.
    if (this.#revision === undefined) {
      this.#polledAt = Date.now();
      return ++this.#count;
    }
    await checked;
    return this.#count;
  }
}
