import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import {
  afterEvents,
  afterTelling,
  afterTriage,
  asOf,
  type Life,
  NEW_LIFE,
  statusOf,
  toTell,
} from "#lib/errors/lifecycle";
import { type Announcement, noticeOf, type Occasion, typeOf } from "#lib/errors/notices";
import { type Standing, toIssue } from "#lib/errors/present";
import type { About, Delivery, GroupService, Hush, Part, Recorded, Signature } from "#lib/errors/protocol";
import { addUp, type Summary } from "#lib/errors/summary";
import { type NotifyBindings, notify } from "#lib/notify/notify";
import { NOTICE_OUTBOX_SCHEMA, NoticeOutbox } from "#lib/notify/outbox";
import { isQuietEnvironment } from "#lib/notify/quiet";
import { migrate, refuseNewer } from "#lib/object-schema";
import type { Activity, Sighting, Triage } from "#schemas/issue";
import type { IssueCopy } from "#schemas/issue-copy";
import { MAX_ISSUE_ACTIVITY } from "#schemas/limits";
import { outdatedReleases } from "./outdated.ts";
import { Parts } from "./parts.ts";

const SCHEMA = [NOTICE_OUTBOX_SCHEMA];
const STATE = "state";

interface State {
  life: Life;
  /** Newest first. */
  activity: Activity[];
  /** The sequence number of the last order that was carried out. */
  order: number;
  /** What people were last told of and have not heard the end of. */
  incident?: { sighting: Sighting; sequence: number; folded?: Announcement };
}

/**
 * One issue: its counts, its state, and the notices that it owes. Only its registry calls it, a call at a time,
 * and any call may be a repeat. A notice is committed with the change that it tells of.
 */
export class ErrorGroup extends DurableObject<NotifyBindings> implements GroupService {
  readonly #parts = new Parts(this.ctx.storage.kv);
  readonly #outbox = new NoticeOutbox(this.ctx.storage.sql, (notice) => notify(this.env, notice));

  constructor(ctx: DurableObjectState, env: NotifyBindings) {
    super(ctx, env);
    refuseNewer(ctx.storage, "error group", SCHEMA);
  }

  async record(about: About, deliveries: Delivery[], hush: Hush): Promise<Recorded> {
    const { resolved, news } = this.#read().life;
    const all = addUp(deliveries.map(({ summary }) => summary));
    const outdated = await outdatedReleases(this.env.DB, about.tenant.environment, resolved ?? news, all);
    const { incident } = await this.#change((state, now) => {
      const fresh = this.#parts.add(deliveries);
      if (fresh.length === 0) return;
      const events = addUp(fresh.map(({ summary }) => summary));
      const sequence = Math.max(...fresh.map((delivery) => delivery.sequence));
      state.life = afterEvents(state.life, events, outdated, now);
      this.#tell(about, state, { events, outdated, sequence, now, ...hush });
    });
    const wasTold = deliveries.some(({ sequence }) => sequence === incident?.sequence);
    const told = wasTold
      ? { isQuiet: isQuietEnvironment(incident?.sighting.environment), folded: incident?.folded }
      : undefined;
    return { ...this.#standing(about), told };
  }

  async inspect(about: About) {
    const counts = new Map<string, number>();
    for (const { issue, summary } of this.#parts.of(about))
      counts.set(issue, (counts.get(issue) ?? 0) + summary.count);
    return { ...this.#standing(about), activity: this.#read().activity, counts };
  }

  async triage(about: About, signature: Signature, change: Triage): Promise<Standing> {
    await this.#obey(signature, { type: "updated", data: change }, (state) => {
      state.life = afterTriage(state.life, change, this.#parts.total(about).summary, signature.at);
      const status = statusOf(state.life);
      if (status !== "open") this.#endIncident(about, state, signature, status);
    });
    return this.#standing(about);
  }

  async parts(about: About): Promise<Part[]> {
    return this.#parts.of(about);
  }

  async copy(about: About) {
    const { life, activity, incident } = this.#read();
    const told = incident?.folded ? undefined : incident?.sighting;
    return { parts: this.#parts.of(about), state: { life, activity, told } };
  }

  async adopt(about: About, parts: Part[]): Promise<Standing> {
    await this.#change(() => this.#parts.adopt(parts));
    return this.#standing(about);
  }

  async conform(
    about: About,
    signature: Signature,
    copy: Pick<IssueCopy, "state" | "untold">,
  ): Promise<Standing> {
    const { life, activity, told: sighting } = copy.state;
    const { sequence, at: now } = signature;
    await this.#change((state) => {
      Object.assign(state, { life, activity });
      const status = statusOf(life);
      if (status !== "open") {
        if (copy.untold) this.#endIncident(about, state, signature, status);
        state.incident = undefined;
      } else if (sighting && !state.incident) {
        state.incident = { sighting, sequence };
        const reason = life.regressedAt === null ? "created" : "regressed";
        if (copy.untold) this.#raise(about, life, sequence, { reason, sighting, now });
      }
    });
    return this.#standing(about);
  }

  async regroup(about: About, signature: Signature, entry: Pick<Activity, "type" | "data">, parts: Part[]) {
    await this.#obey(signature, entry);
    this.#parts.adopt(parts);
    return this.#standing(about);
  }

  async close(about: About, signature: Signature, reason: "merged" | "deleted"): Promise<void> {
    await this.#change((state) => this.#endIncident(about, state, signature, reason));
  }

  async destroy(dropsNotices: boolean): Promise<boolean> {
    if (!dropsNotices && (await this.#flush()) !== undefined) return false;
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
    return true;
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    const retryAt = await this.#flush();
    if (retryAt !== undefined) await wakeBy(this.ctx.storage, retryAt);
  }

  #tell(
    about: About,
    state: State,
    given: Hush & { events: Summary; outdated: string[]; sequence: number; now: number },
  ): void {
    const { events, outdated, sequence, claim, isFolded, now } = given;
    const { news } = state.life;
    const sighting = toTell(state.life, events, outdated);
    if (!news || !sighting) return;
    const isQuiet = isQuietEnvironment(sighting.environment);
    const notifiedWith = claim && (isQuiet || !claim.isQuiet) ? claim.issue : null;
    state.life = afterTelling(state.life, isQuiet, notifiedWith);
    const { service, release, environment } = sighting;
    state.activity.unshift({ type: news.reason, timestamp: now, data: { service, release, environment } });
    if (notifiedWith) return;
    const folded = isFolded ? { issue: about.id, type: typeOf(news.reason), sighting } : undefined;
    state.incident = { sighting, sequence, folded };
    if (!folded) this.#raise(about, state.life, sequence, { reason: news.reason, sighting, now });
  }

  #endIncident(about: About, state: State, { sequence, at }: Signature, reason: Occasion["reason"]): void {
    if (state.incident && !state.incident.folded)
      this.#raise(about, state.life, sequence, { reason, sighting: state.incident.sighting, now: at });
    state.incident = undefined;
  }

  #raise(about: About, life: Life, sequence: number, occasion: Omit<Occasion, "id" | "tenant">): void {
    const issue = toIssue(about, { ...this.#parts.total(about), life }, occasion.now);
    const id = `issue-${about.tenant.environment}-${about.serial}-${sequence}`;
    this.#outbox.add(noticeOf(issue, { ...occasion, id, tenant: about.tenant }));
  }

  #obey(
    { sequence, actor, at }: Signature,
    entry: Pick<Activity, "type" | "data">,
    act?: (state: State) => void,
  ) {
    return this.#change((state) => {
      if (sequence <= state.order) return;
      state.order = sequence;
      state.activity.unshift({ ...entry, timestamp: at, actor });
      act?.(state);
    });
  }

  /** Runs `act` in a transaction, and stores the state if that changed it. */
  async #change(act: (state: State, now: number) => void): Promise<State> {
    const [state, now] = [this.#read(), Date.now()];
    const before = JSON.stringify(state);
    this.ctx.storage.transactionSync(() => {
      state.life = asOf(state.life, now);
      act(state, now);
      state.activity.splice(MAX_ISSUE_ACTIVITY);
      if (JSON.stringify(state) !== before) this.ctx.storage.kv.put(STATE, state);
    });
    if (!this.#outbox.isEmpty) await wakeBy(this.ctx.storage, now);
    return state;
  }

  #standing(about: About): Standing {
    return { life: this.#read().life, ...this.#parts.total(about) };
  }

  #flush(): Promise<number | undefined> {
    this.#open();
    return this.#outbox.flush(Date.now());
  }

  /** The tables are made at each use and not at the start, since `destroy` drops them from under a live object. */
  #open(): void {
    migrate(this.ctx.storage, "error group", SCHEMA);
  }

  #read(): State {
    this.#open();
    return this.ctx.storage.kv.get<State>(STATE) ?? { life: NEW_LIFE, activity: [], order: 0 };
  }
}
