import type { Clock } from "#lib/clock";
import type { GarbageStore } from "#lib/edge/node/store";
import type { BucketShelf } from "./shelf.ts";

/** How long a body outlives its entry, for the requests that were just told to read it. */
const GRACE_MS = 5000;
/** Keys in one call to R2, which takes 1,000. */
const BATCH = 500;

/** The bodies that are waiting to be deleted from R2. */
export class Garbage implements GarbageStore {
  readonly #sql: SqlStorage;
  readonly #clock: Clock;
  readonly #wake: (at: number) => void;

  constructor(sql: SqlStorage, clock: Clock, wake: (at: number) => void) {
    this.#sql = sql;
    this.#clock = clock;
    this.#wake = wake;
  }

  add(bodyId: string, dueAt: number): void {
    this.#sql.exec("INSERT OR REPLACE INTO garbage (body_id, due_at) VALUES (?, ?)", bodyId, dueAt);
    this.#wake(dueAt);
  }

  addUnused(bodyId: string): void {
    this.add(bodyId, this.#clock.now() + GRACE_MS);
  }

  reclaim(bodyId: string, now: number): boolean {
    const query = "DELETE FROM garbage WHERE body_id = ? AND due_at > ? RETURNING 1";
    return this.#sql.exec(query, bodyId, now).toArray().length > 0;
  }

  /** Deletes some of what is due, and gives the time at which the next will be. */
  async collect(shelf: BucketShelf): Promise<number | undefined> {
    const due = this.#sql
      .exec<{ id: string; dueAt: number }>(
        `SELECT body_id AS id, due_at AS dueAt FROM garbage WHERE due_at <= ? LIMIT ${BATCH}`,
        this.#clock.now(),
      )
      .toArray();
    await shelf.delete(due.map(({ id }) => id));
    // One that was listed again meanwhile may have landed in R2 after this deletion.
    for (const { id, dueAt } of due)
      this.#sql.exec("DELETE FROM garbage WHERE body_id = ? AND due_at = ?", id, dueAt);
    return (
      this.#sql.exec<{ at: number | null }>("SELECT min(due_at) AS at FROM garbage").one().at ?? undefined
    );
  }
}
