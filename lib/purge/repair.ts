import { answered, type Clock } from "#lib/clock";
import type { Position, Purge } from "#schemas/purge";
import type { Courier } from "./courier.ts";
import type { PurgeLog } from "./log.ts";
import type { Membership } from "./membership.ts";
import { advance, covers, cursorOf, merge } from "./position.ts";
import { owing, type Progress, peerTarget, type Target } from "./progress.ts";
import { TIMEOUT_MS, type Transport } from "./transport.ts";

interface RepairParts {
  log: PurgeLog;
  membership: Membership;
  courier: Courier;
  transport: Transport;
  clock: Clock;
}

/** How long a purge is left to its first sending. */
export const RESEND_MS = 500;
/** How long a peer's purge is left to that peer, which by then has usually said that all have confirmed it. */
export const GOSSIP_MS = 2000;

/** The slow side of a relay: finishes whatever its first try did not. Each step can be repeated. */
export class Repair {
  readonly #parts: RepairParts;
  /** The peers that have heard of our latest change of membership, and where they stood when they did. */
  #told = { changes: 0, positions: new Map<string, Position>() };
  /** The last of our own purges whose release the peers have been sent. */
  #releasedSeq = 0;

  constructor(parts: RepairParts) {
    this.#parts = parts;
  }

  /** One round. False if someone did not answer. */
  async run(): Promise<boolean> {
    // A purge that was owed to nobody has had no confirmation to trim it.
    this.#parts.log.trim();
    const steps = await Promise.all([this.#resend(), this.#gossip(), this.#settleMembership()]);
    await this.#release();
    return !steps.includes(false);
  }

  async #settleMembership(): Promise<boolean> {
    const hasRetired = await this.retireNodes();
    return (await this.#announce()) && hasRetired;
  }

  /** Lets off the nodes and regions that have gone: they hold nothing that a purge could match. */
  forgive(): void {
    const { log, membership, clock } = this.#parts;
    const targets = new Set(membership.targets);
    for (const progress of log.entries) {
      for (const target of owing(progress)) {
        if (!targets.has(target)) log.confirm(progress, target, { executedAt: clock.now(), matched: 0 });
      }
    }
    log.trim();
  }

  async retireNodes(): Promise<boolean> {
    const { membership, transport, clock } = this.#parts;
    return all(membership.retiring, async (member) => {
      await answered(clock, TIMEOUT_MS.node, transport.node(member.shard).retire());
      membership.noteRetired(member);
      this.forgive();
      return true;
    });
  }

  /** Sends each target what it owes, a delivery at a time. */
  #resend(): Promise<boolean> {
    const { log, courier, clock } = this.#parts;
    const debts = new Map<Target, Progress[]>();
    for (const progress of log.entries) {
      if (clock.now() - progress.receivedAt < RESEND_MS) continue;
      for (const target of owing(progress)) {
        const owed = debts.get(target) ?? [];
        if (owed.push(progress) === 1) debts.set(target, owed);
      }
    }
    return all([...debts], async ([target, owed]) => {
      for (let purges = log.read(owed); purges.length > 0; purges = log.read(owed)) {
        if (!(await courier.send(target, purges))) return false;
        const sent = purges.reduce(advance, {});
        owed = owed.filter((progress) => !covers(sent, progress));
      }
      return true;
    });
  }

  /** Gives peers the purges of others that they lack, whose source may be down, and asks it if they can go. */
  #gossip(): Promise<boolean> {
    const { log, membership, courier, transport, clock } = this.#parts;
    const overdue: Record<string, number> = {};
    for (const { source, seq, receivedAt } of log.entries) {
      if (source !== transport.region && clock.now() - receivedAt >= GOSSIP_MS) overdue[source] = seq;
    }
    const lacking = (position: Position) =>
      Object.keys(overdue).filter((source) => cursorOf(position, source) < cursorOf(overdue, source));
    const mayLack = membership.peers.filter((peer) => lacking(courier.heardFrom(peer).position).length > 0);
    return all([...new Set([...mayLack, ...Object.keys(overdue)])], async (peer) => {
      let missed: Purge[] = [];
      do {
        const report = await courier.send(peerTarget(peer), missed);
        if (!report) return false;
        missed = log.missedBy(report.position, lacking(report.position));
      } while (missed.length > 0);
      return true;
    });
  }

  /** Tells every peer of a new layout, or that this region has left or is back. */
  async #announce(): Promise<boolean> {
    const { log, membership, courier, transport } = this.#parts;
    const { changes, announced } = membership.state;
    if (announced === changes) return true;
    if (this.#told.changes !== changes) this.#told = { changes, positions: new Map() };
    const { positions } = this.#told;
    const untold = transport.peers.filter((peer) => !positions.has(peer));
    const haveHeard = await all(untold, async (peer) => {
      positions.set(peer, (await courier.exchange(peer, [])).position);
      return true;
    });
    if (!haveHeard) return false;
    // What was purged while the region was away is not sent to it, but its nodes must hold their shield to that.
    if (!membership.state.isAdmitted) log.skipTo([...positions.values()].reduce(merge, {}));
    membership.noteAnnounced(changes);
    return true;
  }

  /** Tells peers that our last purges can leave their logs. One that does not hear will ask. */
  async #release(): Promise<void> {
    const { log, membership, courier, transport } = this.#parts;
    const key = { source: transport.region, seq: cursorOf(log.released, transport.region) };
    if (key.seq === this.#releasedSeq) return;
    this.#releasedSeq = key.seq;
    const unaware = membership.peers.filter((peer) => !covers(courier.heardFrom(peer).released, key));
    await Promise.all(unaware.map((peer) => courier.send(peerTarget(peer), [])));
  }
}

/** Works on every item at once, and says whether all went well. */
async function all<Item>(items: readonly Item[], work: (item: Item) => Promise<boolean>): Promise<boolean> {
  const outcomes = await Promise.allSettled(items.map(work));
  return outcomes.every((outcome) => outcome.status === "fulfilled" && outcome.value);
}
