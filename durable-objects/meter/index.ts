import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { type BackboneBindings, commit } from "#lib/backbone/commit";
import { noteFault } from "#lib/journal/note";
import { refuseNewer } from "#lib/object-schema";
import { sumOf } from "#lib/quota/shares";
import { SYSTEM } from "#schemas/common";
import { SOURCE_STATISTICS } from "#schemas/limits";
import type { ByService, Metered, MeterService, Reading, Span } from "#schemas/rpc/meter";
import type { Report, SourceStatistics } from "#schemas/source-statistics";
import { Periods } from "./periods.ts";
import { type Notice, type Tally, tallyAt, withEvents } from "./tally.ts";
import { Withheld } from "./withheld.ts";

const TALLY = "tally/v2";

/** A row written for each batch would cost more than the batch. A crash forgets at most this much. */
const SAVE_AFTER = { ms: 5000, shareOfQuota: 0.001 };

/** Counts one environment's events: by service against its daily quota, and by source for the statistics. */
export class Meter extends DurableObject<BackboneBindings> implements MeterService {
  readonly #periods = new Periods(this.ctx.storage.kv);
  readonly #withheld = new Withheld(this.ctx.storage.kv);
  #tally = tallyAt(this.ctx.storage.kv.get<Tally>(TALLY), Date.now());
  #unsaved = 0;

  constructor(ctx: DurableObjectState, env: BackboneBindings) {
    super(ctx, env);
    refuseNewer(ctx.storage, "meter");
  }

  async read(): Promise<number> {
    return sumOf(tallyAt(this.#tally, Date.now()).today);
  }

  async readByService(): Promise<Reading> {
    const { today, yesterday } = tallyAt(this.#tally, Date.now());
    return { today, yesterday };
  }

  async add(environment: Metered, events: ByService): Promise<Reading> {
    const now = Date.now();
    const before = tallyAt(this.#tally, now);
    this.#tally = withEvents(before, environment, events);
    this.#unsaved += sumOf(events);

    const hasNews = this.#tally.unsent.length > before.unsent.length;
    if (hasNews || this.#unsaved >= environment.dailyQuota * SAVE_AFTER.shareOfQuota) this.#saveTally();
    await wakeBy(this.ctx.storage, hasNews ? now : now + SAVE_AFTER.ms);
    return this.readByService();
  }

  async noteWithheld(identity: string, groups: string[]): Promise<void> {
    this.#withheld.note(identity, groups, Date.now());
  }

  async withheldFrom(identity: string): Promise<string[]> {
    return this.#withheld.from(identity, Date.now());
  }

  async report(bySource: ReadonlyMap<string, Report>): Promise<void> {
    this.#periods.add(bySource, Date.now());
    await wakeBy(this.ctx.storage, Date.now() + SAVE_AFTER.ms);
  }

  async sources(span: Span): Promise<SourceStatistics[]> {
    return this.#periods.read(span);
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    try {
      if (this.#unsaved > 0) this.#saveTally();
      this.#periods.save();
      for (const notice of this.#tally.unsent) await this.#send(notice);
      await this.#expire(Date.now());
    } catch (error) {
      noteFault("ingest", "A meter could not save its counts or commit a notice, and will try again.", error);
      await wakeBy(this.ctx.storage, Date.now() + SAVE_AFTER.ms);
    }
  }

  /** A meter that hears nothing more, as when its environment is deleted, wakes once more and ends up empty. */
  async #expire(now: number): Promise<void> {
    const { today, yesterday } = tallyAt(this.#tally, now);
    this.#withheld.expire(now);
    this.#periods.save();
    const isEmpty = !this.#periods.expire(now) && today.size + yesterday.size === 0;
    await (isEmpty ? this.ctx.storage.deleteAll() : wakeBy(this.ctx.storage, now + SOURCE_STATISTICS.keptMs));
  }

  async #send({ id, type, environment, service, events, resetsAt }: Notice): Promise<void> {
    const { workspace, name, dailyQuota } = environment;
    const data = { environment: name, service, events, dailyQuota, resetsAt };
    await commit(this.env, SYSTEM, [{ event: { id, type, workspace, environment: environment.id, data } }]);
    this.#tally = { ...this.#tally, unsent: this.#tally.unsent.filter((notice) => notice.id !== id) };
    this.#saveTally();
  }

  #saveTally(): void {
    this.ctx.storage.kv.put(TALLY, this.#tally);
    this.#unsaved = 0;
  }
}
