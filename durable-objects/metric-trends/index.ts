import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { noteFault } from "#lib/journal/note";
import { fromPoints } from "#lib/metrics/query";
import { startOfDay } from "#lib/metrics/trends/hours";
import { queryTrends } from "#lib/metrics/trends/query";
import { Problem, settle } from "#lib/problem";
import type { EventReader } from "#lib/query/reader";
import { keptFrom } from "#lib/retention";
import type { Environment } from "#schemas/environment";
import { TREND_RETENTION_DAYS } from "#schemas/limits";
import type { MetricQuery } from "#schemas/metric-query";
import type { Selection } from "#schemas/query-plan";
import type { TrendService } from "#schemas/rpc/metrics";
import { DAY, HOUR, MINUTE } from "#schemas/time";
import { eraseSeries } from "./erase.ts";
import { closeHour, openHours, putOff } from "./schedule.ts";
import { Summarizer } from "./summarizer.ts";
import { Tables } from "./tables.ts";

const STATE = "state";

interface State {
  environment: Environment;
  /** Earlier hours may have lost points to retention, so their trends are never worked out again. */
  frozenBefore: number;
}

/** An alarm stops once it has passed either, which keeps it inside the limits on CPU time and on calls. */
const AN_ALARM = { points: 200_000, steps: 50 };

const RETRY_MS = MINUTE;

/**
 * One environment's hourly trends. It is told which hours are about to get points, and once each has settled it
 * reads the hour back from the event store and replaces its totals. So a crash or a retry can only repeat work.
 */
export abstract class TrendKeeper<Env> extends DurableObject<Env> implements TrendService {
  readonly #tables = new Tables(this.ctx.storage);
  #state = this.ctx.storage.kv.get<State | "destroyed">(STATE);
  #summarizer: Summarizer | undefined;

  protected abstract readerOf(environment: Environment): EventReader;
  /** Whether points that are to be deleted may still be read. */
  protected abstract isDeleting(environment: Environment): Promise<boolean>;

  expect(environment: Environment, hours: number[]) {
    return settle(() => this.#open(this.#adopt(environment), hours));
  }

  query(environment: Environment, query: MetricQuery) {
    // A timeframe's end is exclusive, and `now` must take in what was stored in this very millisecond.
    return settle(() =>
      queryTrends(this.#tables, fromPoints(this.readerOf(environment)), query, Date.now() + 1),
    );
  }

  async list(from: number, to: number, after: string, limit: number) {
    return this.#tables.metrics(from, to, after, limit);
  }

  erase(environment: Environment, selection: Selection) {
    return settle(async () => {
      if (!this.#state) return undefined;
      const state = this.#adopt(environment);
      this.#cancel();
      const { touched, next } = await eraseSeries(this.#tables, selection);
      // Where the points are still kept, this restores what the deletion spared of those hours.
      await this.#open(state, [...touched]);
      return next;
    });
  }

  async configure(environment: Environment): Promise<void> {
    if (typeof this.#state === "object") this.#adopt(environment);
  }

  async destroy(): Promise<void> {
    this.#cancel();
    this.#save("destroyed");
    this.#tables.deleteBefore(Number.MAX_SAFE_INTEGER);
    await this.ctx.storage.deleteAlarm();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    let isHeldUp = true;
    try {
      this.#tables.deleteBefore(startOfDay(Date.now() - TREND_RETENTION_DAYS * DAY));
      isHeldUp = !(await this.#summarize());
    } catch (error) {
      noteFault("metrics", "An hour of metrics could not be summarized, and will be tried again.", error);
      this.#giveWay();
    }
    await this.#arm(Date.now() + (isHeldUp ? RETRY_MS : 0));
  }

  /** Does a share of what is due. False if that must wait. */
  async #summarize(): Promise<boolean> {
    for (let points = 0, steps = 0; points < AN_ALARM.points && steps < AN_ALARM.steps; steps++) {
      const due = this.#tables.nextDue();
      if (typeof this.#state !== "object" || !due || due.dueAt > Date.now()) break;
      const { environment } = this.#state;
      if (!this.#summarizer) {
        const isNew = due.gaps === null;
        if (due.hour < (isNew ? keptFrom(environment.retentionDays) : frozenBefore(this.#state))) {
          closeHour(this.#tables, due.hour, Infinity, isNew ? { names: [], after: "" } : undefined);
          continue;
        }
        this.#summarizer = new Summarizer(this.#tables, due.hour, Date.now());
      }
      const summarizer = this.#summarizer;
      if (steps === 0 && (await this.isDeleting(environment))) {
        this.#cancel();
        return false;
      }
      points += await summarizer.step(this.readerOf(environment));
      if (summarizer !== this.#summarizer) break;
      if (!summarizer.isDone) continue;
      closeHour(this.#tables, summarizer.hour, summarizer.startedAt, summarizer.gaps);
      this.#summarizer = undefined;
    }
    return true;
  }

  async #open(state: State, hours: number[]): Promise<number> {
    const now = Date.now();
    const until = openHours(this.#tables, hours, frozenBefore(state), now);
    await this.#arm(now);
    return until;
  }

  async #arm(notBefore: number): Promise<void> {
    const oldest = this.#tables.oldestHour();
    if (oldest === undefined) return;
    const expiry = startOfDay(oldest) + (TREND_RETENTION_DAYS + 1) * DAY;
    const next = Math.min(expiry, this.#tables.nextDue()?.dueAt ?? Infinity);
    await wakeBy(this.ctx.storage, Math.max(notBefore, next));
  }

  /** Puts an hour that has failed behind the others that are due, so that it holds up none of them. */
  #giveWay(): void {
    const hour = this.#summarizer?.hour;
    if (hour === undefined) return;
    putOff(this.#tables, hour, Date.now());
    if (this.#tables.nextDue()?.hour !== hour) this.#cancel();
  }

  #cancel(): void {
    this.#summarizer?.cancel();
    this.#summarizer = undefined;
  }

  /** Keeps the newest settings. Raising the retention does not bring back points, so what was frozen stays so. */
  #adopt(environment: Environment): State {
    const known = this.#state;
    if (known === "destroyed") throw new Problem(404, "The environment has been deleted.");
    if (known && known.environment.updatedAt >= environment.updatedAt) return known;
    const state = { environment, frozenBefore: known ? frozenBefore(known) : 0 };
    this.#save(state);
    return state;
  }

  #save(state: State | "destroyed"): void {
    this.ctx.storage.kv.put(STATE, state);
    this.#state = state;
  }
}

/** Points go by whole UTC days. */

/** The first hour that is left has lost those that it is differenced against. */
function frozenBefore({ environment, frozenBefore }: State): number {
  return Math.max(frozenBefore, keptFrom(environment.retentionDays) + HOUR);
}
