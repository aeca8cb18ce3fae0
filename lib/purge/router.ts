import { answered, type Clock } from "#lib/clock";
import type { PeerDelivery, PeerReport } from "#schemas/purge";
import { TIMEOUT_MS, type Transport } from "./transport.ts";

/**
 * The pause after a search that finds no way to a region, which doubles each time. Every peer that is asked searches
 * too, so without it relays that are only slow would make each other slower for good.
 */
const SEARCH_PAUSE = { firstMs: 1000, longestMs: 30_000 };

/**
 * Reaches a peer: straight if it can, and else through another, which may in turn go through a third.
 * A detour that worked is used beside the straight way until that works again. Deliveries can be repeated.
 */
export class Router {
  readonly #transport: Transport;
  readonly #clock: Clock;
  readonly #detours = new Map<string, string>();
  /** For regions to which no way is known. */
  readonly #searches = new Map<string, { notBefore: number; pauseMs: number }>();

  constructor(transport: Transport, clock: Clock) {
    this.#transport = transport;
    this.#clock = clock;
  }

  /** `path` is the regions that have passed the delivery on to this one. */
  async deliver(to: string, delivery: PeerDelivery, path: readonly string[] = []): Promise<PeerReport> {
    const { region, peers } = this.#transport;
    const isOnTheWay = (via: string) => via !== to && !path.includes(via);
    const through = async (via: string) => {
      const forwarding = this.#transport.peer(via).forward(to, delivery, [...path, region]);
      return { via, report: await answered(this.#clock, TIMEOUT_MS.peer, forwarding) };
    };
    const detour = this.#detours.get(to);
    try {
      const straight = this.#straight(to, delivery);
      if (detour === undefined || !isOnTheWay(detour)) return await straight;
      // If both fail, the straight way's error says more than that they did.
      return await Promise.any([straight, through(detour).then(({ report }) => report)]).catch(
        () => straight,
      );
    } catch (error) {
      const found = await this.#search(to, () => peers.filter(isOnTheWay).map(through));
      if (!found) throw error;
      this.#detours.set(to, found.via);
      return found.report;
    }
  }

  async #straight(to: string, delivery: PeerDelivery): Promise<PeerReport> {
    const report = await answered(this.#clock, TIMEOUT_MS.peer, this.#transport.peer(to).deliver(delivery));
    this.#detours.delete(to);
    this.#searches.delete(to);
    return report;
  }

  /** The first way that works. Nothing is tried while another search is under way, or in the pause after one. */
  async #search<Way>(to: string, tryAll: () => Promise<Way>[]): Promise<Way | undefined> {
    const { notBefore, pauseMs } = this.#searches.get(to) ?? { notBefore: 0, pauseMs: SEARCH_PAUSE.firstMs };
    if (this.#clock.now() < notBefore) return undefined;
    const search = { notBefore: Infinity, pauseMs: Math.min(2 * pauseMs, SEARCH_PAUSE.longestMs) };
    this.#searches.set(to, search);
    const found = await Promise.any(tryAll()).catch(() => undefined);
    search.notBefore = this.#clock.now() + pauseMs;
    if (found) this.#searches.delete(to);
    return found;
  }
}
