import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { noteFault } from "#lib/journal/note";
import { refuseNewer } from "#lib/object-schema";
import { findPattern, listPatterns } from "#lib/patterns/listing";
import { Problem, settle } from "#lib/problem";
import type { PatternsRequest, PatternWindow } from "#schemas/pattern";
import type { MinerService, Place, Retention, Tally } from "#schemas/rpc/patterns";
import { MINUTE } from "#schemas/time";
import { Ledger } from "./ledger.ts";
import { MIGRATIONS } from "./tables.ts";

/** The wait after the alarm fails. */
const RETRY_MS = MINUTE;

/** The log patterns of one environment's services. */
export class PatternMiner extends DurableObject implements MinerService {
  #ledger: Ledger | undefined;

  constructor(ctx: DurableObjectState, env: Cloudflare.Env) {
    super(ctx, env);
    refuseNewer(ctx.storage, "pattern miner", MIGRATIONS);
  }

  async count(place: Place, tallies: Tally[], retention: Retention) {
    await this.#change((ledger) => {
      ledger.configure(retention);
      ledger.count(place, tallies, Date.now());
    });
  }

  async retract(log: string, serial: number, tallies: Tally[]) {
    await this.#change((ledger) => ledger.retract(log, serial, tallies));
  }

  list(retention: Retention, request: PatternsRequest) {
    return this.#read(retention, (ledger) => listPatterns(ledger, request, Date.now()));
  }

  find(retention: Retention, id: string, window: PatternWindow) {
    return this.#read(retention, (ledger) => findPattern(ledger, id, window, Date.now()));
  }

  async probe() {
    await this.#change(() => this.ctx.storage.kv.put("probedAt", Date.now()));
  }

  async configure(retention: Retention) {
    await this.#change((ledger) => ledger.configure(retention));
  }

  /** It leaves a mark, since a shard may still be delivering. */
  async destroy() {
    const { storage } = this.ctx;
    this.#open()?.clear();
    storage.kv.put("destroyed", true);
    this.#ledger = undefined;
    await storage.deleteAlarm();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    try {
      await this.#change(() => {});
    } catch (error) {
      noteFault("patterns", "Old patterns could not be expired, and will be tried again.", error);
      await this.ctx.storage.setAlarm(Date.now() + RETRY_MS);
    }
  }

  #open(): Ledger | undefined {
    if (!this.#ledger && !this.ctx.storage.kv.get("destroyed")) this.#ledger = new Ledger(this.ctx.storage);
    return this.#ledger;
  }

  async #change(work: (ledger: Ledger) => void): Promise<void> {
    const ledger = this.#open();
    if (!ledger) return;
    try {
      this.ctx.storage.transactionSync(() => {
        work(ledger);
        ledger.tidy(Date.now());
      });
    } catch (error) {
      // Memory is not rolled back, so it is read afresh.
      this.#ledger = undefined;
      throw error;
    }
    if (Number.isFinite(ledger.dueAt)) await wakeBy(this.ctx.storage, ledger.dueAt);
  }

  #read<Result>(retention: Retention, work: (ledger: Ledger) => Result) {
    return settle(async () => {
      await this.configure(retention);
      const ledger = this.#open();
      if (!ledger) throw new Problem(404, "The environment has been deleted.");
      return work(ledger);
    });
  }
}
