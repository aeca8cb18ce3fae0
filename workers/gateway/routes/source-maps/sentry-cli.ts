import { Problem, unwrap } from "#lib/problem";
import { BUNDLE_CHUNKS, MAX_CHUNKS_A_FORM } from "#schemas/limits";
import { assembly, bundle } from "#schemas/source-map";
import { readSentBody } from "../../http/body.ts";
import { endpoint } from "../../http/endpoint.ts";
import { refusalAs } from "../../receptors/replies.ts";

/** A chunk, and room for the form around it. */
const MAX_FORM_BYTES = BUNDLE_CHUNKS.bytes + 4096;

/** sentry-cli shows a reason only if it is the one member of plain JSON. Any other is an "unknown error". */
const refuse = (problem: Problem) => refusalAs(problem, { detail: problem.message });

/** What `sentry-cli sourcemaps upload` calls. The key says where the maps go, so the organization is only a label. */
export const sentryCliRoutes = [
  endpoint({
    method: "GET",
    path: "/api/0/organizations/{org}/chunk-upload/",
    summary: "Tell sentry-cli how to upload",
    access: ["release", "admin"],
    refuse,
    handle: async ({ request }) =>
      Response.json({
        // With no origin, it goes on using the one that it was given.
        url: new URL(request.url).pathname,
        chunkSize: BUNDLE_CHUNKS.bytes,
        chunksPerRequest: 1,
        maxRequestSize: BUNDLE_CHUNKS.bytes,
        maxFileSize: BUNDLE_CHUNKS.bytes * BUNDLE_CHUNKS.each,
        concurrency: 2,
        hashAlgorithm: "sha1",
        // A bundle is compressed already.
        compression: [],
        // Version 2 of the command asks for these, and would otherwise upload file by file.
        accept: ["release_files", "artifact_bundles", "artifact_bundles_v2"],
      }),
  }),
  endpoint({
    method: "POST",
    path: "/api/0/organizations/{org}/chunk-upload/",
    summary: "Take a chunk of an artifact bundle from sentry-cli",
    access: ["release", "admin"],
    refuse,
    accepts: ["multipart/form-data"],
    async handle({ request, env, caller }) {
      for (const file of await filesOf(request)) {
        unwrap(await env.SOURCE_MAPS.putChunk(caller.tenant, file.name, await file.bytes()));
      }
    },
  }),
  endpoint({
    method: "POST",
    path: "/api/0/organizations/{org}/artifactbundle/assemble/",
    summary: "Store the source maps of an artifact bundle, or say which of its chunks are missing",
    access: ["release", "admin"],
    refuse,
    body: bundle,
    reply: assembly,
    handle: async ({ env, caller, body }) =>
      unwrap(await env.SOURCE_MAPS.assemble(caller.tenant, caller.actor, body)),
  }),
];

async function filesOf(request: Request): Promise<File[]> {
  const body = await readSentBody(request, MAX_FORM_BYTES);
  const headers = { "content-type": request.headers.get("content-type") ?? "" };
  const form = await new Response(body, { headers }).formData().catch(() => undefined);
  const parts: unknown[] = form?.getAll("file") ?? [];
  const files = parts.filter((part) => part instanceof File);
  if (files.length === 0) throw new Problem(400, "body: expected a multipart form with a part named file");
  if (files.length > MAX_CHUNKS_A_FORM)
    throw new Problem(400, `body: has ${files.length} chunks, and a form may have ${MAX_CHUNKS_A_FORM}`);
  return files;
}
