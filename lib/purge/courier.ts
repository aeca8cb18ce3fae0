import { answered, type Clock } from "#lib/clock";
import { noteSetback } from "#lib/journal/note";
import type { DeliveryReport, News, PeerReport, Position, Purge } from "#schemas/purge";
import type { PurgeLog } from "./log.ts";
import type { Membership } from "./membership.ts";
import { covers, merge } from "./position.ts";
import { owing, type Target } from "./progress.ts";
import type { Router } from "./router.ts";
import { TIMEOUT_MS, type Transport } from "./transport.ts";

interface CourierParts {
  log: PurgeLog;
  membership: Membership;
  router: Router;
  transport: Transport;
  clock: Clock;
  onNews(news: News): void;
}

/** What a peer has lately said that it has, and that it knows to be confirmed everywhere. */
interface Heard {
  position: Position;
  released: Position;
}

/** Carries purges from a relay's log to its targets, and their confirmations back. */
export class Courier {
  readonly #parts: CourierParts;
  readonly #heard = new Map<string, Heard>();
  /** Those whose last delivery failed, so that an outage is logged once. */
  readonly #silent = new Set<Target>();

  constructor(parts: CourierParts) {
    this.#parts = parts;
  }

  heardFrom(peer: string): Heard {
    return this.#heard.get(peer) ?? { position: {}, released: {} };
  }

  /** Sends purges at once to all who owe an answer for them. */
  async spread(purges: readonly Purge[]): Promise<void> {
    const debts = new Map<Target, Purge[]>();
    for (const purge of purges) {
      const progress = this.#parts.log.find(purge);
      for (const target of progress ? owing(progress) : []) {
        const owed = debts.get(target) ?? [];
        if (owed.push(purge) === 1) debts.set(target, owed);
      }
    }
    await Promise.all([...debts].map(([target, owed]) => this.send(target, owed)));
  }

  /** Delivers purges, and those before them if the target proves to lack any. Undefined if it did not answer. */
  async send(target: Target, purges: Purge[]): Promise<DeliveryReport | undefined> {
    try {
      let report = await this.#call(target, purges);
      const { position } = report;
      const gaps = new Set(purges.flatMap((purge) => (covers(position, purge) ? [] : purge.source)));
      if (gaps.size > 0) report = await this.#call(target, this.#parts.log.missedBy(position, [...gaps]));
      this.#silent.delete(target);
      return report;
    } catch (error) {
      if (!this.#silent.has(target))
        noteSetback("purges", "Purges did not arrive, and will be sent again.", `${target}: ${error}`, {
          operation: target,
        });
      this.#silent.add(target);
      return undefined;
    }
  }

  /** One call to a peer. With `wanted` it answers with what follows that position. */
  async exchange(peer: string, purges: Purge[], wanted?: Position): Promise<PeerReport> {
    const { log, membership, router, onNews } = this.#parts;
    const report = await router.deliver(peer, {
      purges,
      released: log.released,
      news: membership.news,
      wanted,
    });
    const heard = this.heardFrom(peer);
    this.#heard.set(peer, {
      position: merge(heard.position, report.position),
      released: merge(heard.released, report.released),
    });
    onNews(report.news);
    return report;
  }

  async #call(target: Target, purges: Purge[]): Promise<DeliveryReport> {
    const { log, transport, clock } = this.#parts;
    const [kind, name] = target.split(":") as ["node" | "peer", string];
    const report: DeliveryReport & { released?: Position } = await (kind === "peer"
      ? this.exchange(name, purges)
      : answered(
          clock,
          TIMEOUT_MS.node,
          transport.node(Number(name)).deliver({ purges, released: log.trimmed }),
        ));
    purges.forEach((purge, index) => {
      const [progress, confirmation] = [log.find(purge), report.confirmations[index]];
      if (progress && confirmation) log.confirm(progress, target, confirmation);
    });
    log.trim(report.released);
    return report;
  }
}
