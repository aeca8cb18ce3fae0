import { installId } from "#lib/copies/install";
import { migrations } from "#lib/migration/table";
import { Problem, unwrap } from "#lib/problem";
import { COLUMNS_TYPE, copyDestination, copyReceipt } from "#schemas/copies";
import { MAX_COPY_BODY_BYTES } from "#schemas/limits";
import { readBody } from "../../http/body.ts";
import { endpoint } from "../../http/endpoint.ts";

export const copyRoutes = [
  endpoint({
    method: "POST",
    path: "/v1/copies",
    summary: "Store events from another install or a backup, as they are and with their ids",
    access: ["admin"],
    accepts: ["application/x-ndjson", COLUMNS_TYPE],
    reply: copyReceipt,
    async handle({ env, caller, request }) {
      const body = await readBody(request, MAX_COPY_BODY_BYTES);
      const isColumns = request.headers.get("content-type") === COLUMNS_TYPE;
      return unwrap(await env.STORAGE.receiveCopies(caller.tenant, body, isColumns));
    },
  }),
  endpoint({
    method: "GET",
    path: "/v1/copies/destination",
    summary: "See where copies that are sent with this key would go",
    access: ["admin"],
    reply: copyDestination,
    async handle({ env, caller, config }) {
      const environment = await config.environment(caller.tenant, { fresh: true });
      if (!environment) throw new Problem(404, "The environment has been deleted.");
      const { id, retentionDays } = environment;
      const moves = await migrations.where(env.DB, { environment: id });
      const isMovingOut = moves.some(
        ({ document }) => document.active && document.target.type === "headland",
      );
      return { install: await installId(env.DB), environment: id, retentionDays, isMovingOut };
    },
  }),
];
