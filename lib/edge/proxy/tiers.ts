import { type Clock, systemClock, within } from "#lib/clock";
import { NODE_TIMEOUT_MS } from "#schemas/limits";
import type { Zone } from "#schemas/zone";
import { noteSetback } from "../../journal/note.ts";
import type { Budget, NodeService } from "../node/protocol.ts";
import type { NodePlace } from "../place.ts";
import type { Topology } from "../topology.ts";

/** As much of the proxy's context as it takes to talk to nodes. A simulation can supply all of it. */
export interface TierContext {
  topology: Pick<Topology, "regions" | "node">;
  waitUntil(work: Promise<unknown>): void;
  clock?: Clock;
}

/** A zone, as seen from one region. */
export interface Viewpoint {
  zone: Zone;
  region: string;
}

/** The nodes that serve one region: its own, and its shield's. */
export class Tiers {
  readonly zone: Zone;
  readonly region: string;
  /** The region that stands between this one and the origin. One machine has none, whatever the zone says. */
  readonly shield: string | undefined;
  readonly #context: TierContext;

  constructor(context: TierContext, { zone, region }: Viewpoint) {
    const { shield } = zone;
    this.zone = zone;
    this.region = region;
    this.shield =
      shield && shield !== region && context.topology.regions.includes(shield) ? shield : undefined;
    this.#context = context;
  }

  /** One node's share of the zone's budgets. Behind a shield there is no reserve: the shield's serves for all. */
  budgetIn(region: string): Budget {
    const { maxBytes, reserveBytes, shards } = this.zone;
    const hasReserve = region === (this.shield ?? this.region);
    return {
      bytes: Math.floor(maxBytes / shards),
      reserveBytes: hasReserve ? Math.floor(reserveBytes / shards) : 0,
    };
  }

  /** What a node answers, or undefined if it fails or is too slow. A failing node never fails the visitor. */
  async call<T>(
    place: NodePlace,
    send: (node: NodeService) => Promise<T>,
    timeoutMs = NODE_TIMEOUT_MS,
  ): Promise<{ value: T } | undefined> {
    const { topology, clock = systemClock } = this.#context;
    try {
      const sending = send(topology.node(place, this.region)).then((value) => ({ value }));
      const reply = await within(clock, timeoutMs, sending);
      if (!reply) throw new Error(`no answer in ${timeoutMs} ms`);
      return reply;
    } catch (error) {
      noteSetback("cache", "A cache node could not be reached.", `${place.region}: ${error}`, {
        ...place,
        operation: place.region,
      });
      return undefined;
    }
  }

  /** A call that the visitor does not wait for. */
  tell(place: NodePlace, send: (node: NodeService) => Promise<unknown>): void {
    this.waitUntil(this.call(place, send));
  }

  waitUntil(work: Promise<unknown>): void {
    this.#context.waitUntil(work);
  }
}
