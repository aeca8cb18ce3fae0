import type { Clock } from "#lib/clock";
import type { RelayVitals } from "#schemas/health";
import { CONTACT_MS, MAX_LOGGED_PURGES } from "#schemas/limits";
import type { Layout, News, PeerDelivery, PeerReport, Position, Purge, Receipt } from "#schemas/purge";
import { Problem } from "../problem.ts";
import { Contact, quorum } from "./contact.ts";
import { Courier } from "./courier.ts";
import { Intake, type Order } from "./intake.ts";
import { PurgeLog } from "./log.ts";
import { Membership } from "./membership.ts";
import { includes, isNext } from "./position.ts";
import { Receipts } from "./receipts.ts";
import { GOSSIP_MS, RESEND_MS, Repair } from "./repair.ts";
import { Router } from "./router.ts";
import type { RelayStore } from "./store.ts";
import type { Transport } from "./transport.ts";

export interface RelayParts {
  store: RelayStore;
  transport: Transport;
  clock: Clock;
  /** Has `repair` called at this time or sooner, even after a crash. */
  wake(at: number): void;
  maxLogged?: number;
}

const MAX_REPAIR_MS = 4000;

/** One zone's relay in one region: takes purges, and sees that every node and peer confirms them. */
export class Relay {
  readonly receipts: Receipts;
  readonly #parts: RelayParts;
  readonly #log: PurgeLog;
  readonly #membership: Membership;
  readonly #router: Router;
  readonly #courier: Courier;
  readonly #repair: Repair;
  readonly #intake: Intake;
  readonly #contact: Contact;
  #repairAt = Infinity;
  #failedRepairs = 0;

  constructor(parts: RelayParts) {
    const { store, transport, clock, maxLogged = MAX_LOGGED_PURGES } = parts;
    const { region } = transport;
    const log = new PurgeLog({
      region,
      store,
      clock,
      maxLogged,
      onConfirmed: (p) => this.receipts.announce(p),
    });
    const membership = new Membership(store, transport);
    const router = new Router(transport, clock);
    const courier = new Courier({
      log,
      membership,
      router,
      transport,
      clock,
      onNews: (news) => this.#learn(news),
    });
    this.receipts = new Receipts({ region, log, store, clock });
    this.#parts = parts;
    this.#log = log;
    this.#membership = membership;
    this.#router = router;
    this.#courier = courier;
    this.#repair = new Repair({ log, membership, courier, transport, clock });
    const prepare = () => {
      this.#refuseIfDeleted();
      this.#repairWithin(RESEND_MS);
    };
    this.#intake = new Intake({ region, log, membership, courier, clock, prepare });
    this.#contact = new Contact(clock, () => this.#probePeers());
    this.#repair.forgive();
  }

  /** Commits a purge and sends it on. Waits up to `waitMs` for every region to confirm it. */
  async submit(order: Order, waitMs: number): Promise<Receipt> {
    return this.receipts.waitFor(await this.#intake.take(order, waitMs === 0), waitMs);
  }

  /** Takes a peer's purges, and answers once this region's nodes have. */
  async deliver({ purges, released, news, wanted }: PeerDelivery): Promise<PeerReport> {
    this.#refuseIfDeleted();
    this.#learn(news);
    const log = this.#log;
    const accepting = this.#accept(purges, released);
    const { position } = log;
    const missing = wanted ? log.missedBy(wanted) : [];
    await accepting;
    const confirmations = purges.map((purge) => log.confirmationOf(purge));
    return { position, confirmations, missing, released: log.released, news: this.#membership.news };
  }

  /** Delivers for a peer that cannot reach a region itself. */
  forward(to: string, delivery: PeerDelivery, path: string[]): Promise<PeerReport> {
    return this.#router.deliver(to, delivery, path);
  }

  /** Makes an empty node a member, and gives the position after which it is sent every purge. */
  enrol(shard: number): Position {
    this.#refuseIfDeleted();
    this.#membership.enrol(shard);
    return this.#log.position;
  }

  /** Begins to bring the zone's regions and shards to a layout, unless a later one is known. */
  arrange(layout: Layout): void {
    this.#refuseIfDeleted();
    this.#learn({ layout, moves: {} });
  }

  /** For how long the region counts as in touch with its peers; 0 if it is not. */
  contactMs(): Promise<number> {
    return this.#contact.remainingMs();
  }

  /** Of the purges that this relay took itself, so that each is counted in one region. */
  get vitals(): RelayVitals {
    const now = this.#parts.clock.now();
    const { region } = this.#parts.transport;
    const owed = this.#log.entries.filter(
      ({ source, confirmedAt }) => source === region && confirmedAt === null,
    );
    return { unconfirmedPurges: owed.length, unconfirmedMs: now - (owed[0]?.receivedAt ?? now) };
  }

  /** Tries again whatever is unfinished, and arranges to be called again if any still is. */
  async repair(): Promise<void> {
    this.#repairAt = Infinity;
    if (this.#membership.state.isDeleted) return;
    this.#failedRepairs = (await this.#repair.run()) ? 0 : this.#failedRepairs + 1;
    this.#parts.store.transaction(() => this.#log.save());
    if (this.#log.entries.length === 0 && this.#membership.isSettled) return;
    this.#repairWithin(Math.min(RESEND_MS * 2 ** this.#failedRepairs, MAX_REPAIR_MS));
  }

  /** Refuses all work from now on, drops the log, and has each node drop what it holds. Can be repeated. */
  async retire(): Promise<void> {
    this.#membership.noteDeleted();
    this.#log.clear();
    if (!(await this.#repair.retireNodes()))
      throw new Error("A cache node of a deleted zone did not answer.");
  }

  /** Logs those of a peer's purges that come next, and resolves once the nodes have answered for all. */
  #accept(purges: Purge[], released: Position): Promise<void> {
    for (const purge of purges) {
      if (!isNext(this.#log.position, purge)) continue;
      this.#repairWithin(GOSSIP_MS);
      this.#log.append(purge, this.#membership.nodeTargets, this.#parts.clock.now());
    }
    this.#log.trim(released);
    return this.#courier.spread(purges);
  }

  #learn(news: News): void {
    if (!this.#membership.learn(news)) return;
    this.#repair.forgive();
    if (!this.#membership.isSettled) this.#repairWithin(0);
  }

  /** A region is in touch if it has all the purges of enough peers to make, with itself, most of the regions. */
  async #probePeers(): Promise<number> {
    const { peers } = this.#membership;
    const catchUps = peers.map(async (peer) => {
      const { missing, position, released } = await this.#courier.exchange(peer, [], this.#log.position);
      this.#refuseIfDeleted();
      await this.#accept(missing, released);
      return includes(this.#log.position, position);
    });
    return (await quorum(catchUps, Math.ceil(peers.length / 2))) ? CONTACT_MS : 0;
  }

  /** Comes with or before a commit, so that no crash can leave work with nobody to do it. */
  #repairWithin(ms: number): void {
    const at = this.#parts.clock.now() + ms;
    if (at >= this.#repairAt) return;
    this.#parts.wake(at);
    this.#repairAt = at;
  }

  #refuseIfDeleted(): void {
    if (this.#membership.state.isDeleted) throw new Problem(410, "The zone has been deleted.");
  }
}
