import { systemClock } from "#lib/clock";
import type { Removal } from "#lib/edge/node/protocol";
import type { NodeState, NodeStore } from "#lib/edge/node/store";
import { Catalogue } from "./catalogue.ts";
import { Entries } from "./entries.ts";
import { Garbage } from "./garbage.ts";
import { Purges } from "./purges.ts";
import { Removals } from "./removals.ts";
import type { BucketShelf } from "./shelf.ts";

interface StoreParts {
  storage: DurableObjectStorage;
  shelf: BucketShelf;
  wake(at: number): void;
  /** After a rollback, what is in memory is ahead of the tables. */
  onRollback(): void;
}

/** A node's tables. What a transaction changes many times over is written once, at its end. */
export class SqlNodeStore implements NodeStore {
  readonly entries: Entries;
  readonly pending: Purges;
  readonly garbage: Garbage;
  readonly shelf: BucketShelf;
  readonly #parts: StoreParts;
  readonly #catalogue: Catalogue;
  readonly #removals: Removals;
  #unsavedState: NodeState | undefined;
  #isInTransaction = false;
  #isClosed = false;

  constructor(parts: StoreParts) {
    const { storage, shelf, wake } = parts;
    this.#parts = parts;
    this.#catalogue = new Catalogue(storage);
    this.#removals = new Removals(storage.sql);
    this.garbage = new Garbage(storage.sql, systemClock, wake);
    this.entries = new Entries(storage.sql, this.#catalogue, this.garbage);
    this.pending = new Purges(storage.sql, this.#removals);
    this.shelf = shelf;
  }

  transaction<T>(work: () => T): T {
    if (this.#isClosed) throw new Error("The cache node was reset during the call.");
    if (this.#isInTransaction) return work();
    this.#isInTransaction = true;
    try {
      return this.#parts.storage.transactionSync(() => {
        const result = work();
        this.#flush();
        return result;
      });
    } catch (error) {
      this.#parts.onRollback();
      throw error;
    } finally {
      this.#isInTransaction = false;
    }
  }

  loadState(): NodeState | undefined {
    return this.#parts.storage.kv.get("state");
  }

  saveState(state: NodeState): void {
    this.transaction(() => {
      this.#unsavedState = state;
    });
  }

  removalsOf(url: string): Removal[] {
    return this.#removals.of(url);
  }

  close(): void {
    this.#isClosed = true;
  }

  #flush(): void {
    this.#catalogue.flush();
    this.pending.flush();
    if (this.#unsavedState) this.#parts.storage.kv.put("state", this.#unsavedState);
    this.#unsavedState = undefined;
  }
}
