import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { overtaken } from "#lib/config/marks";
import type { Versioned } from "#lib/config/table";
import { sleep } from "#lib/deadline";
import type { IssueBindings } from "#lib/errors/bindings";
import { noIssue, toIssue } from "#lib/errors/present";
import type { Alias, Finding, Inspection, LogPlace, RegistryService } from "#lib/errors/protocol";
import { noteFault } from "#lib/journal/note";
import { notify } from "#lib/notify/notify";
import { NoticeOutbox } from "#lib/notify/outbox";
import { Problem, settle } from "#lib/problem";
import type { EventReader } from "#lib/query/reader";
import type { Actor, Tenant } from "#schemas/common";
import type { Mark } from "#schemas/inbound";
import { type IssueSearch, OVERFLOW_ISSUE } from "#schemas/issue";
import type { IssueCopy } from "#schemas/issue-copy";
import type { IssueNews, IssueOrder } from "#schemas/rpc/issues";
import { Copies } from "./copies.ts";
import { Courier, RETRY_MS } from "./courier.ts";
import { Groups } from "./groups.ts";
import { takeIn } from "./intake.ts";
import { Orders } from "./orders.ts";
import { PACE_MS } from "./pace.ts";
import { endReview, isReviewing, reviewSome, startReview } from "./review.ts";
import { search } from "./search.ts";
import { openTables } from "./tables.ts";

const TENANT = "tenant";
/** Outlives the environment, since a shard may still deliver a stretch after that. */
const TOMBSTONE = "destroyed";

const DESTROYED_AT_ONCE = 10;

/**
 * One environment's list of issues, and the only caller of their `ErrorGroup`s. It takes errors from the shards
 * at once, so the list is fresh, and passes them on at a pace. It decides all that concerns more than one issue.
 */
export abstract class Registry<Env extends IssueBindings>
  extends DurableObject<Env>
  implements RegistryService
{
  readonly #tables = openTables(this.ctx.storage);
  readonly #outbox = new NoticeOutbox(this.ctx.storage.sql, (notice) => notify(this.env, notice));
  /** Absent until the first error, which says whose registry this is. */
  #parts = this.#reopen();

  /** Undefined while events that are to be erased may still be read. */
  protected abstract settledReader(tenant: Tenant): Promise<EventReader | undefined>;

  async record(tenant: Tenant, place: LogPlace, findings: Finding[]): Promise<number> {
    const { storage } = this.ctx;
    if (this.#isDestroyed) return place.to;
    this.#open(tenant);
    const counted = storage.transactionSync(() => takeIn(this.#tables, place, findings, Date.now()));
    await wakeBy(storage, Date.now());
    return counted;
  }

  list(request: IssueSearch) {
    return settle(() => search(this.ctx.storage.sql, request, Date.now()));
  }

  async inspect(id: string): Promise<Inspection | undefined> {
    const { entries } = this.#tables;
    const groups = this.#parts?.groups;
    await this.#waitForPace([id]);
    return groups?.inTurn(async () => {
      const entry = entries.headOf(id);
      if (!entry) return undefined;
      await groups.catchUp(entry);
      const { activity, counts, ...standing } = await groups.call(entry, (group, about) =>
        group.inspect(about),
      );
      const mergedIssues = entry.merged.map((member) => ({
        id: member,
        title: entries.get(member)?.label.title ?? "",
        count: Math.round(counts.get(member) ?? 0),
      }));
      const { sightings, samples } = standing.summary;
      return { ...toIssue(entry, standing, Date.now()), sightings, activity, mergedIssues, samples };
    });
  }

  carryOut(actor: Actor, asked: IssueOrder) {
    return settle(async () => {
      if (!this.#parts) throw noIssue(idsIn(asked)[0] ?? "");
      const { groups, orders } = this.#parts;
      await this.#waitForPace(idsIn(orders.check(asked)));
      return groups.inTurn(async () => {
        await orders.finish();
        const order = orders.check(asked);
        await this.#obey(orders, actor, order);
        const changed = idsIn(order).flatMap((id) => this.#tables.entries.get(id) ?? []);
        return changed
          .filter(({ id, head }) => id === head)
          .map((entry) => toIssue(entry, entry, Date.now()));
      });
    });
  }

  async versions(): Promise<Versioned[]> {
    return this.#tables.entries.versions();
  }

  async copy(id: string): Promise<IssueCopy | undefined> {
    if (!this.#parts) return undefined;
    const { groups, orders, copies } = this.#parts;
    await this.#waitForPace([id]);
    return groups.inTurn(async () => {
      await orders.finish();
      const entry = this.#tables.entries.get(id);
      return entry?.head === id ? copies.make(entry) : undefined;
    });
  }

  receive(tenant: Tenant, actor: Actor, mark: Mark, news: IssueNews) {
    return settle(async () => {
      if (this.#isDestroyed) throw new Problem(404, "The environment has been deleted.");
      const { groups, orders, copies } = this.#open(tenant);
      const { entries, marks } = this.#tables;
      const ids = news.type === "copy" ? news.copy.members.map(({ id }) => id) : [news.id];
      await this.#waitForPace(ids);
      const fresh = ids.filter((id) => !entries.get(id));
      const taken = await groups.inTurn(async () => {
        await orders.finish();
        const status = overtaken(mark, marks.get(news.id));
        if (status) return status;
        if (news.type === "copy") await copies.take(actor, news.copy);
        // One that was merged into another here is deleted only with that.
        else if (news.type === "triage" || entries.get(news.id)?.head === news.id)
          await this.#obey(orders, actor, orders.check({ ...news, ids }));
        marks.set(news.id, mark);
        return "applied";
      });
      // Groups that were made just now had no serial number to book until they were.
      await this.#waitForPace(fresh);
      return taken;
    });
  }

  async aliases(ids: string[]): Promise<Map<string, Alias>> {
    const { entries } = this.#tables;
    const aliases = new Map<string, Alias>();
    for (const { id, merged, summary } of [...new Set(ids)].flatMap((each) => entries.get(each) ?? [])) {
      if (id === OVERFLOW_ISSUE) aliases.set(id, { except: entries.ids(), since: summary.firstSeen });
      else if (merged.length > 0) aliases.set(id, { ids: merged });
    }
    return aliases;
  }

  async review(): Promise<void> {
    if (!this.#parts || this.#isDestroyed) return;
    startReview(this.#tables);
    await wakeBy(this.ctx.storage, Date.now());
  }

  async destroy(): Promise<void> {
    const { storage, entries, claims, storms, marks } = this.#tables;
    storage.transactionSync(() => {
      storage.kv.put(TOMBSTONE, true);
      entries.discard();
      claims.deleteBefore(Number.MAX_SAFE_INTEGER);
      marks.deleteBefore(Number.MAX_SAFE_INTEGER);
      storms.clear();
      endReview(this.#tables);
      this.#parts?.orders.abandon();
    });
    if (this.#parts) await wakeBy(storage, Date.now());
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    if (!this.#parts) return;
    const { groups, orders, courier } = this.#parts;
    // Each says when it has more to do. They are apart, so that one which fails holds up no other.
    const chores = [
      () => courier.run(),
      () => groups.inTurn(() => orders.finish()).then(() => Infinity),
      () => this.#tellOfStorms(groups.tenant),
      () => this.#destroyDiscarded(groups),
      () => this.#review(groups.tenant),
    ];
    let next = Infinity;
    for (const chore of chores) {
      const dueAt = await chore().catch((error) => {
        noteFault(
          "issues",
          "Issues have work that failed, and it will be tried again.",
          error,
          groups.tenant,
        );
        return Date.now() + RETRY_MS;
      });
      next = Math.min(next, dueAt);
    }
    if (next < Infinity) await wakeBy(this.ctx.storage, next);
  }

  async #obey(orders: Orders, actor: Actor, order: IssueOrder): Promise<void> {
    orders.accept(actor, order);
    await wakeBy(this.ctx.storage, Date.now());
    await orders.finish();
  }

  async #tellOfStorms(tenant: Tenant): Promise<number> {
    const { storage, storms, inbox } = this.#tables;
    storage.transactionSync(() => {
      for (const notice of storms.takeDue(tenant, Date.now(), () => inbox.nextSequence()))
        this.#outbox.add(notice);
    });
    return Math.min((await this.#outbox.flush(Date.now())) ?? Infinity, storms.nextDueAt);
  }

  async #destroyDiscarded(groups: Groups): Promise<number> {
    const { entries } = this.#tables;
    const serials = entries
      .discarded(DESTROYED_AT_ONCE)
      .filter((serial) => groups.pace.admits(serial, Date.now()));
    await groups.inTurn(() =>
      Promise.all(serials.map((serial) => groups.destroy(serial, this.#isDestroyed))),
    );
    return entries.discarded(1).length > 0 ? Date.now() + PACE_MS : Infinity;
  }

  async #review(tenant: Tenant): Promise<number> {
    const hasGoneOn = await reviewSome(this.#tables, () => this.settledReader(tenant));
    return isReviewing(this.#tables) ? Date.now() + (hasGoneOn ? 0 : RETRY_MS) : Infinity;
  }

  async #waitForPace(ids: string[]): Promise<void> {
    const serials = ids.flatMap((id) => this.#tables.entries.get(id)?.serial ?? []);
    const wait = this.#parts?.groups.pace.book(serials, Date.now());
    if (wait) await sleep(wait);
  }

  get #isDestroyed(): boolean {
    return this.ctx.storage.kv.get(TOMBSTONE) === true;
  }

  #open(tenant: Tenant) {
    if (!this.#parts) this.ctx.storage.kv.put(TENANT, tenant);
    this.#parts ??= this.#assemble(tenant);
    return this.#parts;
  }

  #reopen() {
    const tenant = this.ctx.storage.kv.get<Tenant>(TENANT);
    return tenant && this.#assemble(tenant);
  }

  #assemble(tenant: Tenant) {
    const groups = new Groups(this.env, tenant, this.#tables);
    return {
      groups,
      courier: new Courier(this.#tables, groups),
      copies: new Copies(this.env, this.#tables, groups),
      orders: new Orders(this.env, this.#tables, groups),
    };
  }
}

const idsIn = (order: IssueOrder) => ("head" in order ? [order.head, ...order.ids] : order.ids);
