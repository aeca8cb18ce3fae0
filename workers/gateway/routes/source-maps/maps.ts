import { settle, unwrap } from "#lib/problem";
import { pageOf } from "#schemas/common";
import { MAX_SOURCE_MAP_BYTES } from "#schemas/limits";
import { mapListing, mapNames, ofRelease, sourceMap } from "#schemas/source-map";
import { withBody } from "../../http/body.ts";
import { endpoint } from "../../http/endpoint.ts";

const READERS = ["read", "release", "admin"] as const;

export const mapRoutes = [
  endpoint({
    method: "POST",
    path: "/v1/source-maps",
    summary: "Upload a source map, in place of any with the same names",
    access: ["release", "admin"],
    query: mapNames,
    accepts: ["application/json", "application/octet-stream"],
    statuses: [201],
    reply: sourceMap,
    handle: ({ request, env, caller, query }) =>
      withBody(request, MAX_SOURCE_MAP_BYTES, async (body) => {
        const chunks = body[Symbol.asyncIterator]();
        const next = () => settle(async () => (await chunks.next()).value);
        return unwrap(await env.SOURCE_MAPS.upload(caller.tenant, caller.actor, query, next));
      }),
  }),
  endpoint({
    method: "GET",
    path: "/v1/source-maps",
    summary: "List source maps, newest first",
    access: READERS,
    query: mapListing,
    reply: pageOf(sourceMap),
    handle: async ({ env, caller, query }) => unwrap(await env.SOURCE_MAPS.list(caller.tenant, query)),
  }),
  endpoint({
    method: "GET",
    path: "/v1/source-maps/{id}",
    summary: "Describe a source map",
    access: READERS,
    reply: sourceMap,
    handle: async ({ env, caller, params }) => unwrap(await env.SOURCE_MAPS.find(caller.tenant, params.id)),
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/source-maps/{id}",
    summary: "Delete a source map",
    access: ["release", "admin"],
    statuses: [204],
    handle: async ({ env, caller, params: { id } }) =>
      unwrap(await env.SOURCE_MAPS.remove(caller.tenant, caller.actor, { id })),
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/source-maps",
    summary: "Delete a release's source maps",
    access: ["release", "admin"],
    query: ofRelease,
    statuses: [204],
    handle: async ({ env, caller, query }) =>
      unwrap(await env.SOURCE_MAPS.remove(caller.tenant, caller.actor, query)),
  }),
];
