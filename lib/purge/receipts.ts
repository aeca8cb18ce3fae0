import { type Clock, within } from "#lib/clock";
import { RECEIPT_RETENTION_MS } from "#schemas/limits";
import type { Receipt, Selector } from "#schemas/purge";
import { Problem } from "../problem.ts";
import type { Archive } from "./history/archive.ts";
import type { PurgeLog } from "./log.ts";
import { cursorOf } from "./position.ts";
import { type Progress, parsePurgeId, receiptOf, settledAt } from "./progress.ts";
import type { RelayStore } from "./store.ts";

interface ReceiptParts {
  region: string;
  log: PurgeLog;
  store: RelayStore;
  clock: Clock;
}

export const noSuchPurge = (id: string): Problem =>
  new Problem(404, `This zone has no purge ${JSON.stringify(id)}. Receipts are kept for 30 days.`);

/** The receipts of the purges that one relay took, and the callers who wait for them. */
export class Receipts implements Archive {
  readonly #parts: ReceiptParts;
  readonly #waiting = new Map<Progress, Set<() => void>>();

  constructor(parts: ReceiptParts) {
    this.#parts = parts;
  }

  get newest(): number {
    return cursorOf(this.#parts.log.position, this.#parts.region);
  }

  receipt(seq: number): Receipt | undefined {
    const logged = this.#logged(seq);
    return this.#told(logged ?? this.#archived(seq));
  }

  selector(seq: number): Selector | undefined {
    const { store } = this.#parts;
    const logged = this.#logged(seq);
    return logged ? store.purge(logged)?.selector : store.archivedSelector(seq);
  }

  /** A receipt, once it is complete or `waitMs` have passed. */
  async waitFor(id: string, waitMs: number): Promise<Receipt> {
    const seq = parsePurgeId(id)?.seq ?? 0;
    const logged = this.#logged(seq);
    if (logged?.submission?.id === id && logged.confirmedAt === null && waitMs > 0) {
      await this.#untilConfirmed(logged, waitMs);
    }
    const receipt = logged && logged.confirmedAt !== null ? this.#told(logged) : this.receipt(seq);
    if (receipt?.id !== id) throw noSuchPurge(id);
    return receipt;
  }

  announce(confirmed: Progress): void {
    for (const wake of this.#waiting.get(confirmed) ?? []) wake();
  }

  async #untilConfirmed(progress: Progress, waitMs: number): Promise<void> {
    const waiting = this.#waiting.get(progress) ?? new Set();
    let wake = () => {};
    const confirmed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.#waiting.set(progress, waiting.add(wake));
    await within(this.#parts.clock, waitMs, confirmed);
    waiting.delete(wake);
    if (waiting.size === 0) this.#waiting.delete(progress);
  }

  /** What a receipt has once said is stored, so that no restart takes it back. */
  #told(progress: Progress | undefined): Receipt | undefined {
    if (!progress?.submission) return undefined;
    this.#parts.log.save(progress);
    return receiptOf(progress, progress.submission);
  }

  #logged(seq: number): Progress | undefined {
    return this.#parts.log.find({ source: this.#parts.region, seq, follows: seq - 1 });
  }

  #archived(seq: number): Progress | undefined {
    const { store, clock } = this.#parts;
    const archived = store.archived(seq);
    if (!archived || archived.progress.receivedAt < clock.now() - RECEIPT_RETENTION_MS) return undefined;
    return archived.settledAt === null ? archived.progress : settledAt(archived.progress, archived.settledAt);
  }
}
