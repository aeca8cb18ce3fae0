import { DurableObject } from "cloudflare:workers";
import { isRunningOut, overdueSince, renew } from "#lib/alarm";
import type { Ask } from "#lib/alerts/ask";
import { Directory, type Listed } from "#lib/alerts/directory";
import { carryOver, clear, hasSameGroups } from "#lib/alerts/edit";
import { findErased } from "#lib/alerts/erasure";
import { named } from "#lib/alerts/group";
import { NO_INCIDENTS } from "#lib/alerts/incidents";
import { measure, OUR_FAULT } from "#lib/alerts/measure";
import { readMutes } from "#lib/alerts/mutes";
import { planAlert } from "#lib/alerts/plan";
import { takeStep } from "#lib/alerts/recall";
import { afterEvaluation, afterOutage, momentOf, startingAt } from "#lib/alerts/schedule";
import { stateOf, summaryOf, UNEVALUATED } from "#lib/alerts/standing";
import { alerts } from "#lib/alerts/tables";
import type { Revision } from "#lib/config/table";
import { noteFault, noteLag, noteSetback } from "#lib/journal/note";
import { type NotifyBindings, notify } from "#lib/notify/notify";
import { NoticeOutbox } from "#lib/notify/outbox";
import { settle } from "#lib/problem";
import type { Alert } from "#schemas/alert";
import type { AlertStatus } from "#schemas/alert-status";
import type { PageRequest, Tenant } from "#schemas/common";
import type { MonitorVitals } from "#schemas/health";
import type { MonitorService } from "#schemas/rpc/alerts";
import { Ledger, type Watch } from "./ledger.ts";

const PUBLISHED = "published";
const RETRY_MS = 5000;
const DELETION_POLL_MS = 30_000;

/** Runs one alert from its alarm: evaluates it, hands over its notices, and keeps its summary in D1 true. */
export abstract class Monitor<Env extends NotifyBindings>
  extends DurableObject<Env>
  implements MonitorService
{
  readonly #outbox = new NoticeOutbox(this.ctx.storage.sql, (notice) => notify(this.env, notice));
  readonly #ledger = new Ledger(this.ctx.storage, this.#outbox);
  #lastSync: Promise<unknown> = Promise.resolve();

  protected abstract askIn(tenant: Tenant): Ask;
  protected abstract isComplete(tenant: Tenant, deletion: string): Promise<boolean>;

  sync(tenant: Tenant, id: string): Promise<void> {
    // One at a time, or a slow read from before a deletion could bring the alert back.
    const sync = this.#lastSync.then(() => this.#sync(tenant, id));
    this.#lastSync = sync.catch(() => {});
    return sync;
  }

  async review(deletion: string): Promise<void> {
    const { watch } = this.#ledger;
    // Ids sort by time, which is the order in which shards carry deletions out.
    if (!watch || deletion <= (watch.deletion ?? "")) return;
    this.#ledger.save({ ...watch, deletion });
    await this.ctx.storage.setAlarm(Date.now());
  }

  async status(): Promise<AlertStatus> {
    const { alert, schedule, standing = UNEVALUATED } = this.#ledger.watch ?? {};
    const groups = standing.groups.map(({ key, state, since, value, lower, upper }) => {
      return { group: named(alert?.query.groupBys ?? [], { key }), state, since, value, lower, upper };
    });
    return {
      ...summaryOf(standing),
      evaluatedAt: standing.evaluatedAt,
      nextAt: schedule?.wakeAt ?? null,
      groups,
    };
  }

  async vitals(enabledAt: number): Promise<MonitorVitals> {
    const { schedule, standing } = this.#ledger.watch ?? {};
    const dueAt = Math.min(schedule?.wakeAt ?? enabledAt, this.#outbox.owedSince ?? Infinity);
    return {
      overdueMs: await overdueSince(this.ctx.storage, dueAt),
      isFailing: standing?.failure?.error === OUR_FAULT,
    };
  }

  history(page: PageRequest) {
    return settle(() => (this.#ledger.watch ? this.#ledger.history.read(page) : { items: [], cursor: null }));
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    if (!this.#ledger.watch) return;
    try {
      await this.#evaluateIfDue();
      // If a sync comes in from here on, it leaves work that this run may miss.
      const { watch } = this.#ledger;
      // Whoever is told must find the alert in the state that they were told of.
      await this.#publish(watch);
      const retryAt = await this.#outbox.flush(Date.now());
      if (watch.isDeleted && retryAt === undefined) return await this.#end(watch.alert);
      await this.#publish(watch);
      const reviewAt = await this.#reviewIfOwed(watch);
      const times = this.#ledger.watch === watch ? [retryAt, reviewAt, watch.schedule?.wakeAt] : [Date.now()];
      const wakeAt = Math.min(...times.filter((time) => time !== undefined));
      if (wakeAt < Infinity) await this.ctx.storage.setAlarm(wakeAt);
    } catch (error) {
      noteFault(
        "alerting",
        "An alert's monitor could not finish, and will try again.",
        error,
        this.#ledger.watch?.alert,
      );
      await this.ctx.storage.setAlarm(Math.min(Date.now() + RETRY_MS, this.#nextEvaluation()));
    }
  }

  async #sync({ workspace, environment }: Tenant, id: string): Promise<void> {
    const [found] = await alerts.where(this.env.DB, { id, workspace, environment });
    const { watch } = this.#ledger;
    const now = Date.now();
    if (!found && !watch) return new Directory(this.env.DB, environment).remove(id);
    if (found && found.revision === watch?.revision) return;
    if (found) this.#adopt(found, now);
    else if (watch) this.#clear(watch, "deleted", now, { schedule: undefined, isDeleted: true });
    await this.ctx.storage.setAlarm(now);
  }

  #adopt({ document: alert, revision }: Revision<Alert>, now: number): void {
    const { watch } = this.#ledger;
    const changes = {
      alert,
      revision,
      schedule: alert.enabled ? startingAt(now, watch?.schedule) : undefined,
    };
    if (!watch) this.#ledger.save({ ...changes, standing: UNEVALUATED, incidents: NO_INCIDENTS, notices: 0 });
    else if (!alert.enabled) this.#clear(watch, "disabled", now, changes);
    else if (!hasSameGroups(watch.alert, alert)) this.#clear(watch, "edited", now, changes);
    else this.#ledger.save({ ...watch, ...changes, standing: carryOver(watch.standing, watch.alert, alert) });
  }

  /** Ends all states and incidents, in the words of the alert as it was. */
  #clear(
    watch: Watch,
    ending: "disabled" | "edited" | "deleted",
    now: number,
    changes: Partial<Watch>,
  ): void {
    this.#ledger.record(watch, clear(watch.standing, ending, now), { now, ending }, changes);
  }

  async #evaluateIfDue(): Promise<void> {
    const { watch } = this.#ledger;
    const startedAt = Date.now();
    if (!watch?.schedule || startedAt < watch.schedule.wakeAt) return;
    const { alert, schedule } = watch;
    noteLag("alerting", "An alert was evaluated late.", startedAt - schedule.wakeAt, alert);
    const plan = planAlert(alert);
    const resumed = afterOutage(plan, schedule, alert.id, startedAt);
    if (resumed) return this.#ledger.save({ ...watch, schedule: resumed });

    const moment = momentOf(plan, schedule, startedAt);
    const past = { ask: this.askIn(alert), now: () => Date.now() };
    const step = await takeStep(
      plan,
      watch.standing,
      await measure(plan, past.ask, moment.time, alert),
      moment,
      past,
    );
    const hasTrouble = ["firing", "error"].includes(stateOf(step.standing));
    // Where mutes cannot be read, a needless notice does less harm than a missing one.
    const isMuted = hasTrouble
      ? await readMutes(this.env.DB, alert, Date.now()).catch(
          (error) =>
            void noteSetback("alerting", "Mutes could not be read, and are passed over.", error, alert),
        )
      : undefined;
    // An edit that came meanwhile has asked for an evaluation of its own.
    if (this.#ledger.watch !== watch) return;
    const now = Date.now();
    const next = afterEvaluation(plan, schedule, moment.time, step.standing.failure?.count ?? 0, now);
    this.#ledger.record(watch, step, { now, isMuted }, { schedule: next });
  }

  /** Once a deletion is complete, drops the values that it took. Until then, gives the time to look again. */
  async #reviewIfOwed(watch: Watch): Promise<number | undefined> {
    const { alert, deletion } = watch;
    if (deletion === undefined || watch.isDeleted) return;
    if (!(await this.isComplete(alert, deletion))) return Date.now() + DELETION_POLL_MS;
    const redact = await findErased(this.#ledger.groups(watch), this.askIn(alert));
    if (this.#ledger.watch === watch) this.#ledger.redact(watch, redact);
  }

  /** Writes to D1 only when the summary has changed. */
  async #publish({ alert, standing, incidents }: Watch): Promise<void> {
    const last = this.ctx.storage.kv.get<Listed>(PUBLISHED);
    // A channel waits for the end of an incident until the notice of it has been handed over.
    const owed = this.#outbox.isEmpty ? [] : (last?.waiting ?? []);
    const waiting = [...new Set([...incidents.open.flatMap(({ channels }) => channels), ...owed])];
    const summary = { ...summaryOf(standing), waiting };
    if (JSON.stringify(summary) === JSON.stringify(last)) return;
    await new Directory(this.env.DB, alert.environment).publish(alert.id, summary);
    this.ctx.storage.kv.put(PUBLISHED, summary);
  }

  async #end({ id, environment }: Alert): Promise<void> {
    await new Directory(this.env.DB, environment).remove(id);
    await this.#ledger.erase();
  }

  /** When the next evaluation is, unless it is the one that has just gone wrong. */
  #nextEvaluation(): number {
    const wakeAt = this.#ledger.watch?.schedule?.wakeAt ?? 0;
    return wakeAt > Date.now() ? wakeAt : Infinity;
  }
}
