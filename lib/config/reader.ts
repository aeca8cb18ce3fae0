import type { Background } from "#lib/background";
import { HotKeyCache, type Stores } from "#lib/hot-keys/cache";
import type { Tenant } from "#schemas/common";
import type { ConfigReads } from "#schemas/config-reads";
import type { Environment } from "#schemas/environment";
import type { GroupingRule } from "#schemas/grouping-rule";
import type { Grant } from "#schemas/key";
import { CONFIG_MAX_AGE_MS, HOT_CONFIG_BYTES, HOT_RULE_BYTES } from "#schemas/limits";
import type { Rule } from "#schemas/rule";
import type { Zone } from "#schemas/zone";
import { Epoch } from "./epoch.ts";
import { kvName, type MirroredKind, REVISION_NAME, readByName } from "./mirrored.ts";

export interface ConfigBindings {
  DB: D1Database;
  CONFIG: KVNamespace;
  /** How often an isolate looks for changes. The local server sets it, since its KV does not lag. */
  CONFIG_POLL_MS?: string;
}

/** The least that Cloudflare allows. Polling more often than this would read the same copy. */
const KV_CACHE_SECONDS = 30;
/** The longest name in DNS, which also keeps a made-up host within KV's limit on names. */
const MAX_HOST_LENGTH = 253;

const usual = { maxAgeMs: CONFIG_MAX_AGE_MS, lastKnownMs: CONFIG_MAX_AGE_MS, missMs: 10_000 };

const epoch = new Epoch();
const caches = {
  keys: new HotKeyCache<Grant>({ ...usual, budgetBytes: HOT_CONFIG_BYTES.keys }),
  environments: new HotKeyCache<Environment>({ ...usual, budgetBytes: HOT_CONFIG_BYTES.environments }),
  rules: new HotKeyCache<Rule[]>({ ...usual, budgetBytes: HOT_RULE_BYTES }),
  groupingRules: new HotKeyCache<GroupingRule[]>({ ...usual, budgetBytes: HOT_RULE_BYTES }),
  // A site outlives any outage of the stores. And a host is often tried just before its zone is made.
  zones: new HotKeyCache<Zone>({
    ...usual,
    budgetBytes: HOT_CONFIG_BYTES.zones,
    lastKnownMs: Infinity,
    missMs: 0,
  }),
};

export function configReads(): ConfigReads {
  return {
    keys: caches.keys.report(),
    zones: caches.zones.report(),
    environments: caches.environments.report(),
    rules: caches.rules.report(),
    groupingRules: caches.groupingRules.report(),
  };
}

interface ReadOptions {
  /** Asks D1, whatever memory and KV hold. */
  fresh?: boolean;
}

/** Reads configuration on the request path, through this isolate's hot-key caches. Make one for each request. */
export class Config {
  readonly #env: ConfigBindings;
  readonly #background: Background;

  constructor(env: ConfigBindings, background: Background) {
    this.#env = env;
    this.#background = background;
  }

  grant(keyHash: string, options?: ReadOptions): Promise<Grant | undefined> {
    return this.#read(caches.keys, "keys", keyHash, options);
  }

  async environment(tenant: Tenant, options?: ReadOptions): Promise<Environment | undefined> {
    const environment = await this.#read(caches.environments, "environments", tenant.environment, options);
    return environment?.workspace === tenant.workspace ? environment : undefined;
  }

  /** An environment's enabled rules, oldest first. It is the same list for as long as it stays in memory. */
  async rules({ id }: Environment): Promise<readonly Rule[]> {
    return (await this.#read(caches.rules, "rules", id)) ?? [];
  }

  /** An environment's enabled grouping rules, in the order in which they are tried. */
  async groupingRules({ id }: Environment): Promise<readonly GroupingRule[]> {
    return (await this.#read(caches.groupingRules, "grouping-rules", id)) ?? [];
  }

  async zone({ workspace, environment }: Tenant, id: string): Promise<Zone | undefined> {
    const zone = await this.zoneByHost(`id/${id}`);
    return zone?.workspace === workspace && zone.environment === environment ? zone : undefined;
  }

  zoneByHost(host: string, options?: ReadOptions): Promise<Zone | undefined> {
    if (host.length > MAX_HOST_LENGTH) return Promise.resolve(undefined);
    return this.#read(caches.zones, "zones", host, options);
  }

  async #read<Value>(cache: HotKeyCache<Value>, kind: MirroredKind, name: string, options?: ReadOptions) {
    const pollMs = Number(this.#env.CONFIG_POLL_MS ?? KV_CACHE_SECONDS * 1000);
    const current =
      epoch.recent(pollMs) ?? (await epoch.poll(() => this.#readKv(REVISION_NAME), this.#background));
    const stores: Stores = {
      kv: (name) => this.#readKv(kvName(kind, name)),
      d1: (names) => readByName(this.#env.DB, kind, names),
    };
    return cache[options?.fresh ? "refresh" : "get"](name, current, stores, this.#background);
  }

  #readKv(name: string): Promise<string | null> {
    return this.#env.CONFIG.get(name, { cacheTtl: KV_CACHE_SECONDS });
  }
}
