import { Import } from "#lib/backup/imports";
import { save } from "#lib/config/save";
import { Problem, unwrap } from "#lib/problem";
import { BACKUP_VERSION, importedFile, importRequest, importStanding } from "#schemas/backup";
import { copyReceipt } from "#schemas/copies";
import { MAX_BACKUP_FILE_BYTES } from "#schemas/limits";
import { PARQUET_TYPE } from "#schemas/storage";
import { readBody } from "../../http/body.ts";
import { endpoint } from "../../http/endpoint.ts";

/** Configuration and issues come in through `/v1/changes`. */
export const importRoutes = [
  endpoint({
    method: "POST",
    path: "/v1/import",
    summary: "Begin to import a backup into an empty environment, or go on with it",
    access: ["admin"],
    body: importRequest,
    reply: importStanding,
    async handle({ env, caller: { tenant, actor }, body: { backup, version } }) {
      if (version > BACKUP_VERSION)
        throw new Problem(
          400,
          `version: is ${version}, and this Headland reads up to ${BACKUP_VERSION}. Upgrade it`,
        );
      const [own, now] = [new Import(env.DB, tenant), Date.now()];
      const last = await own.last();
      if (last?.backup === backup && last.finishedAt === null)
        return { startedAt: last.startedAt, files: last.files, now };

      const holdings = unwrap(await env.BACKUPS.holdings(tenant));
      if (holdings.length > 0) {
        const cause =
          last?.backup === backup ? "This backup has been imported already" : "The environment is not empty";
        throw new Problem(
          409,
          `${cause}. It holds: ${holdings.join(", ")}. Import into a new environment or install.`,
        );
      }
      const event = { type: "import.created", ...tenant, data: { backup } } as const;
      await save(env, actor, { statement: own.begin(backup, now, last), event });
      return { startedAt: now, files: 0, now };
    },
  }),
  endpoint({
    method: "POST",
    path: "/v1/import/events",
    summary: "Store one of a backup's files of events. An event is stored once, however often it comes",
    access: ["admin"],
    query: importedFile,
    accepts: [PARQUET_TYPE],
    reply: copyReceipt,
    async handle({ env, caller: { tenant }, request, query }) {
      const own = new Import(env.DB, tenant);
      await own.require(query.backup);
      const parquet = await readBody(request, MAX_BACKUP_FILE_BYTES);
      const receipt = unwrap(await env.BACKUPS.restore(tenant, parquet));
      await own.noteStored(query.file);
      return receipt;
    },
  }),
  endpoint({
    method: "POST",
    path: "/v1/import/finish",
    summary: "End an import, so that it cannot be run again over later changes",
    access: ["admin"],
    body: importRequest.pick({ backup: true }),
    statuses: [204],
    async handle({ env, caller: { tenant, actor }, body: { backup } }) {
      const own = new Import(env.DB, tenant);
      await own.require(backup);
      const event = { type: "import.finished", ...tenant, data: { backup } } as const;
      await save(env, actor, { statement: own.finish(Date.now()), event });
    },
  }),
];
