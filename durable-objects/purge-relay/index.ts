import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { systemClock } from "#lib/clock";
import type { NodePlace, RelayPlace } from "#lib/edge/place";
import { type RelayService, type TopologyBindings, topologyOf, transportFrom } from "#lib/edge/topology";
import { noteFault, noteLag } from "#lib/journal/note";
import { refuseNewer } from "#lib/object-schema";
import { settle } from "#lib/problem";
import { measureRelay, type Period, type RelaySearch, searchRelay } from "#lib/purge/history/archive";
import type { Order } from "#lib/purge/intake";
import { Relay } from "#lib/purge/relay";
import type { Layout, PeerDelivery } from "#schemas/purge";
import { SCHEMA, SqlRelayStore } from "./store.ts";

const RETRY_MS = 5000;

/** Gives a `Relay` its storage, its alarm and its way to nodes and peers. */
export class PurgeRelay extends DurableObject<TopologyBindings> implements RelayService {
  #relay: Relay | undefined;

  constructor(ctx: DurableObjectState, env: TopologyBindings) {
    super(ctx, env);
    refuseNewer(ctx.storage, "purge relay", SCHEMA);
  }

  submit(place: RelayPlace, order: Order, waitMs: number, layout?: Layout) {
    return settle(() => {
      if (layout) this.#at(place).arrange(layout);
      return this.#at(place).submit(order, waitMs);
    });
  }

  receipt(place: RelayPlace, id: string, waitMs: number) {
    return settle(() => this.#at(place).receipts.waitFor(id, waitMs));
  }

  history(place: RelayPlace, search: RelaySearch) {
    return settle(() => searchRelay(this.#at(place).receipts, search));
  }

  latency(place: RelayPlace, period: Period) {
    return settle(() => measureRelay(this.#at(place).receipts, period));
  }

  deliver(place: RelayPlace, delivery: PeerDelivery) {
    return settle(() => this.#at(place).deliver(delivery));
  }

  async forward(place: RelayPlace, to: string, delivery: PeerDelivery, path: string[]) {
    return this.#at(place).forward(to, delivery, path);
  }

  enrol({ shard, ...place }: NodePlace) {
    return settle(() => this.#at(place).enrol(shard));
  }

  async contactMs({ shard: _, ...place }: NodePlace) {
    return this.#at(place).contactMs();
  }

  arrange(place: RelayPlace, layout: Layout) {
    return settle(() => this.#at(place).arrange(layout));
  }

  async retire(place: RelayPlace) {
    await this.#at(place).retire();
  }

  async vitals() {
    const place = this.ctx.storage.kv.get<RelayPlace>("place");
    return place ? this.#at(place).vitals : { unconfirmedPurges: 0, unconfirmedMs: 0 };
  }

  override async alarm(info?: AlarmInvocationInfo) {
    if (isRunningOut(info)) return renew(this.ctx);
    const place = this.ctx.storage.kv.get<RelayPlace>("place");
    try {
      if (!place) return;
      await this.#at(place).repair();
      const about = { ...place, operation: place.region };
      noteLag("purges", "A purge is still unconfirmed.", this.#at(place).vitals.unconfirmedMs, about);
    } catch (error) {
      noteFault("purges", "A purge relay could not repair, and will try again.", error, place);
      await wakeBy(this.ctx.storage, Date.now() + RETRY_MS);
    }
  }

  #at(place: RelayPlace): Relay {
    if (this.#relay) return this.#relay;
    const { storage } = this.ctx;
    // After a rollback the relay's memory is ahead of its tables, so it starts afresh from them.
    const store = new SqlRelayStore(storage, () => this.ctx.abort("A purge relay's transaction failed."));
    if (!storage.kv.get("place")) storage.kv.put("place", place);
    this.#relay = new Relay({
      store,
      transport: transportFrom(topologyOf(this.env), place),
      clock: systemClock,
      wake: (at) => this.ctx.waitUntil(wakeBy(storage, at)),
    });
    return this.#relay;
  }
}
