import { systemClock } from "#lib/clock";
import type { Context } from "#lib/edge/proxy/context";
import { HotEntries } from "#lib/edge/proxy/hot-entries";
import { Lookups } from "#lib/edge/proxy/lookups";
import { MemoryBudget } from "#lib/edge/proxy/memory-budget";
import type { Served } from "#lib/edge/proxy/reply";
import { serve } from "#lib/edge/proxy/serve";
import { Suspects } from "#lib/edge/proxy/suspects";
import { Turnstiles } from "#lib/edge/proxy/turnstiles";
import { Visit } from "#lib/edge/proxy/visit";
import type { Zone } from "#schemas/zone";
import type { Objects } from "./objects.ts";
import type { Origin } from "./origin.ts";

/** One isolate of the edge Worker: the production proxy, with its own hot entries and its own idea of the zone. */
export class Isolate {
  zone: Zone;
  readonly home: string;
  readonly #context: Context;

  constructor(home: string, zone: Zone, objects: Objects, origin: Origin) {
    this.home = home;
    this.zone = zone;
    const get = async (key) => objects.body(key) && { body: objects.body(key) };
    this.#context = {
      env: { PUBLIC_NETWORK: origin, BODIES: { get } },
      topology: objects.topology(),
      hot: new HotEntries(),
      lookups: new Lookups(systemClock),
      recordings: new MemoryBudget(Infinity),
      backlogs: new MemoryBudget(Infinity),
      suspects: new Suspects(),
      turnstiles: new Turnstiles(systemClock),
      waitUntil: () => {},
    };
  }

  async visit(address: string): Promise<Served & { region: string }> {
    const { zone } = this;
    const url = new URL(`http://${address}`);
    const region = this.#context.topology.locate({ claimed: this.home }, zone.regions);
    const request = { method: "GET", url: url.href, headers: new Headers(), body: null };
    return { ...(await serve(this.#context, new Visit(request, url, zone, region, false))), region };
  }
}
