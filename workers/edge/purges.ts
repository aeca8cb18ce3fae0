import type { Background } from "#lib/background";
import { withDeadline } from "#lib/deadline";
import { relayPlace } from "#lib/edge/place";
import { submitPurge } from "#lib/edge/purging";
import { underKeys } from "#lib/edge/rules/purge-names";
import { type Topology, topologyOf } from "#lib/edge/topology";
import { noteSetback } from "#lib/journal/note";
import { Problem, unwrap } from "#lib/problem";
import { itemsOf } from "#lib/purge/history/items";
import { parsePurgeId } from "#lib/purge/progress";
import { noSuchPurge } from "#lib/purge/receipts";
import { readSelector } from "#lib/purge/selector";
import { purgeEvents, traced } from "#lib/purge/trace";
import { PURGE_WAIT_MS, RELAY_TIMEOUT_MS } from "#schemas/limits";
import type { PurgeRequest } from "#schemas/purge";
import type { PurgedItems, TracedReceipt } from "#schemas/purge-history";
import type { PurgeOptions } from "#schemas/rpc/purger";
import type { Zone } from "#schemas/zone";
import type { Env } from "./env.ts";
import { events } from "./isolate.ts";

/** One zone's purges, whichever way they come in. */
export class Purges {
  readonly #env: Env;
  readonly #background: Background;
  readonly #topology: Topology;
  readonly #zone: Zone;

  constructor(env: Env, background: Background, zone: Zone) {
    this.#env = env;
    this.#background = background;
    this.#topology = topologyOf(env);
    this.#zone = zone;
  }

  async take(request: PurgeRequest, { actor, via, waitMs, from }: PurgeOptions): Promise<TracedReceipt> {
    const zone = this.#zone;
    const nonce = crypto.randomUUID().slice(-12);
    const named = readSelector(request, zone.hosts, (selector) => underKeys(zone, selector));
    const order = { ...named, soft: request.soft ?? false, actor, via, nonce };
    const receipt = traced(zone, await submitPurge(this.#topology, zone, from, order, waitMs));
    this.#background.waitUntil(this.#trace(itemsOf(order.selector), receipt));
    return receipt;
  }

  async receipt(id: string, waitMs = 0): Promise<TracedReceipt> {
    const region = parsePurgeId(id)?.source;
    if (region === undefined || !this.#topology.regions.includes(region)) throw noSuchPurge(id);
    const place = relayPlace(this.#zone, region);
    const asking = this.#topology.relay(place).receipt(place, id, waitMs);
    const outcome = await withDeadline(asking, waitMs + RELAY_TIMEOUT_MS, "A purge relay").catch((error) => {
      noteSetback("purges", "A purge relay gave no receipt.", error, { ...this.#zone, operation: region });
      throw new Problem(503, `The receipt is kept in ${region}, which does not answer.`, { retryAfter: 1 });
    });
    return traced(this.#zone, unwrap(outcome));
  }

  /** The trace waits a while longer than the caller did, to say how the purge ended. */
  async #trace(items: PurgedItems, first: TracedReceipt): Promise<void> {
    const receipt =
      first.status === "complete" ? first : await this.receipt(first.id, PURGE_WAIT_MS).catch(() => first);
    for (const event of purgeEvents(this.#zone, items, receipt, Date.now())) {
      events.add(this.#env.INGEST, this.#background, this.#zone, event);
    }
  }
}
