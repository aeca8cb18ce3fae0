import type { RelayVitals } from "#schemas/health";
import type { Outcome } from "#schemas/problem";
import type { Layout, PeerDelivery, PeerReport, Position, Receipt } from "#schemas/purge";
import type { RegionLatency } from "#schemas/purge-history";
import { REGIONS, type Region } from "#schemas/regions";
import type { Whereabouts } from "#schemas/rpc/purger";
import { unwrap } from "../problem.ts";
import type { Period, RelayFindings, RelaySearch } from "../purge/history/archive.ts";
import type { Order } from "../purge/intake.ts";
import type { Transport } from "../purge/transport.ts";
import type { NodeService } from "./node/protocol.ts";
import { type NodePlace, nodeName, type RelayPlace, relayName } from "./place.ts";
import { isRegion, LOCAL_REGION, nearestAmong, nearestRegion } from "./regions.ts";

/** A `PurgeRelay`'s methods. An object is told its place, since an alarm may not know its name. */
export interface RelayService {
  /** With `layout` it also does as `arrange`. */
  submit(place: RelayPlace, order: Order, waitMs: number, layout?: Layout): Promise<Outcome<Receipt>>;
  receipt(place: RelayPlace, id: string, waitMs: number): Promise<Outcome<Receipt>>;
  history(place: RelayPlace, search: RelaySearch): Promise<Outcome<RelayFindings>>;
  latency(place: RelayPlace, period: Period): Promise<Outcome<RegionLatency>>;
  deliver(place: RelayPlace, delivery: PeerDelivery): Promise<Outcome<PeerReport>>;
  forward(place: RelayPlace, to: string, delivery: PeerDelivery, path: string[]): Promise<PeerReport>;
  enrol(place: NodePlace): Promise<Outcome<Position>>;
  contactMs(place: NodePlace): Promise<number>;
  arrange(place: RelayPlace, layout: Layout): Promise<Outcome<void>>;
  retire(place: RelayPlace): Promise<void>;
  vitals(): Promise<RelayVitals>;
}

/** The regions, and the way to the objects in them. Every call to a node or a relay goes through it. */
export interface Topology {
  regions: readonly string[];
  /** Whether `request.cf` and `cf-connecting-ip` come from the platform. On one machine anyone can set them. */
  isBehindCloudflare: boolean;
  /** The region nearest to a request, `among` those of its zone. */
  locate(from: Whereabouts | undefined, among?: readonly Region[] | null): string;
  /** `from` is the caller's region, where that is not the object's own. */
  relay(place: RelayPlace, from?: string): RelayService;
  node(place: NodePlace, from?: string): NodeService;
}

export interface TopologyBindings {
  /** Names one of `NETWORKS`. */
  NETWORK: string;
  CACHE_NODE: DurableObjectNamespace;
  PURGE_RELAY: DurableObjectNamespace;
}

/** An entry module may add a network of its own. */
export const NETWORKS = new Map<string, (env: TopologyBindings) => Topology>([
  [
    "cloudflare",
    (env) => ({
      regions: REGIONS,
      isBehindCloudflare: true,
      locate: (from, among) => nearestAmong(nearestRegion(from ?? {}), among),
      ...objectsOf(env),
    }),
  ],
  [
    "local",
    (env) => ({
      regions: [LOCAL_REGION],
      isBehindCloudflare: false,
      locate: () => LOCAL_REGION,
      ...objectsOf(env),
    }),
  ],
]);

export function topologyOf(env: TopologyBindings): Topology {
  const network = NETWORKS.get(env.NETWORK);
  if (!network) throw new Error(`This Worker has no network named ${env.NETWORK}.`);
  return network(env);
}

export function objectsOf(env: TopologyBindings): Pick<Topology, "relay" | "node"> {
  const stub = (namespace: DurableObjectNamespace, name: string, region: string): unknown =>
    namespace.getByName(name, { locationHint: isRegion(region) ? region : undefined });
  return {
    relay: (place) => stub(env.PURGE_RELAY, relayName(place), place.region) as RelayService,
    node: (place) => stub(env.CACHE_NODE, nodeName(place), place.region) as NodeService,
  };
}

/** The topology as one relay sees it. */
export function transportFrom(topology: Topology, home: RelayPlace): Transport {
  return {
    region: home.region,
    peers: topology.regions.filter((region) => region !== home.region),
    peer(region) {
      const place = { ...home, region };
      const relay = () => topology.relay(place, home.region);
      return {
        deliver: async (delivery) => unwrap(await relay().deliver(place, delivery)),
        forward: (to, delivery, path) => relay().forward(place, to, delivery, path),
      };
    },
    node(shard) {
      const place = { ...home, shard };
      return {
        deliver: (delivery) => topology.node(place).deliver(place, delivery),
        retire: () => topology.node(place).retire(place),
      };
    },
  };
}
