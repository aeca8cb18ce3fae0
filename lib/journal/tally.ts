import type { Entry, JournalPage } from "#schemas/journal";
import { MAX_JOURNAL_SUBJECTS } from "#schemas/limits";
import { randomHex } from "../secrets.ts";

/** Stands for entries that there was no room for, or that could not be stored. */
export function lostEntry(count: number, lastAt: number): Entry {
  const message = "Some of Headland's own events were lost.";
  return {
    subject: { type: "drop", level: "warn", part: "journal", message, worker: "processor" },
    count,
    lastAt,
  };
}

/** Warnings differ by tenant and status, and must not crowd out the errors that an alert looks for. */
function roomFor({ subject }: Entry): number {
  if (subject.part === "journal") return Infinity;
  return subject.level === "error" ? 2 * MAX_JOURNAL_SUBJECTS : MAX_JOURNAL_SUBJECTS;
}

/** Sums the entries of each subject, so that a storm takes no more room than its kinds do. */
export class Tally {
  readonly #entries = new Map<string, Entry>();

  get size(): number {
    return this.#entries.size;
  }

  add(entry: Entry): void {
    const key = JSON.stringify(entry.subject);
    const sum = this.#entries.get(key);
    if (sum) {
      sum.count += entry.count;
      sum.lastAt = Math.max(sum.lastAt, entry.lastAt);
      if (entry.lagMs !== undefined) sum.lagMs = Math.max(sum.lagMs ?? 0, entry.lagMs);
    } else if (this.#entries.size < roomFor(entry)) {
      this.#entries.set(key, { ...entry });
    } else {
      this.add(lostEntry(entry.count, entry.lastAt));
    }
  }

  /** Empties it onto a page. */
  take(): JournalPage {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    return { identity: randomHex(12), entries };
  }
}
