import { WorkerEntrypoint } from "cloudflare:workers";
import { Config } from "#lib/config/reader";
import { copiesFromColumns, copiesFromLines } from "#lib/copies/decode";
import { trendsOf } from "#lib/metrics/trends/announce";
import { deleteWithTrends } from "#lib/metrics/trends/erase";
import { Problem, settle } from "#lib/problem";
import { eventsKey, SEGMENT_NAME } from "#lib/segments/keys";
import type { Shards } from "#lib/stores/shards";
import { deleteEvents, findDeletion, listDeletions, listSegments, sumUsage } from "#lib/stores/upkeep";
import type { PageRequest, Tenant } from "#schemas/common";
import type { StorageService } from "#schemas/rpc/storage";
import { type NewDeletion, PARQUET_TYPE } from "#schemas/storage";
import type { Env } from "./env.ts";
import { currentShards, openShards, openStore, storeCopies } from "./store.ts";

export class Storage extends WorkerEntrypoint<Env> implements StorageService {
  usage(tenant: Tenant) {
    return this.#with(tenant, (shards) =>
      shards.each((shard, placement) => shard.usage(placement)).then(sumUsage),
    );
  }

  seal(tenant: Tenant) {
    return this.#with(tenant, (shards) =>
      shards.each((shard, placement) => shard.seal(placement)).then(sumUsage),
    );
  }

  listSegments(tenant: Tenant, page: PageRequest) {
    return this.#with(tenant, (shards) => listSegments(shards, page));
  }

  downloadSegment(tenant: Tenant, id: string) {
    return settle(async () => {
      const file = SEGMENT_NAME.test(id) && (await this.env.SEGMENTS.get(eventsKey(tenant, id)));
      if (!file)
        throw new Problem(404, `There is no segment ${id}. If it was merged into another, list them again.`);
      const headers = {
        "content-type": PARQUET_TYPE,
        "content-disposition": `attachment; filename="${id}.parquet"`,
      };
      return new Response(file.body, { headers });
    });
  }

  deleteEvents(tenant: Tenant, request: NewDeletion) {
    return this.#with(tenant, (shards) => {
      const { environment } = shards;
      if (environment.store?.type === "analytics-engine")
        throw new Problem(409, "Analytics Engine cannot delete events. Move to another store first.");
      const { reader } = openStore(this.env, this.ctx, environment);
      const stores = { environment, reader, trends: trendsOf(this.env, environment) };
      return deleteWithTrends(stores, request, () => deleteEvents(shards, request));
    });
  }

  /** A migration raises the retention just before it sends its oldest events, so no cache is trusted. */
  receiveCopies(tenant: Tenant, body: Uint8Array, isColumns: boolean) {
    return settle(async () => {
      const shards = await currentShards(this.env, this.ctx, tenant);
      const copies = isColumns ? copiesFromColumns(body) : copiesFromLines(body);
      return storeCopies(this.env, shards, copies);
    });
  }

  findDeletion(tenant: Tenant, id: string) {
    return this.#with(tenant, (shards) => findDeletion(shards, id));
  }

  listDeletions(tenant: Tenant, page: PageRequest) {
    return this.#with(tenant, (shards) => listDeletions(shards, page));
  }

  #with<Result>(tenant: Tenant, work: (shards: Shards) => Promise<Result>) {
    return settle(async () => {
      const environment = await new Config(this.env, this.ctx).environment(tenant);
      if (!environment) throw new Problem(404, "The environment has been deleted.");
      return work(openShards(this.env, this.ctx, environment));
    });
  }
}
