import { decodeText } from "#lib/formats/body/text";
import { decodeRum } from "#lib/formats/rum/report";
import { RUM_SCRIPT } from "#lib/formats/rum/script";
import { asText } from "#lib/formats/senders/values";
import { deliver } from "#lib/ingest/deliver";
import { ingestReceipt } from "#schemas/event";
import { MAX_RUM_BODY_BYTES } from "#schemas/limits";
import { withBody } from "../http/body.ts";
import { endpoint } from "../http/endpoint.ts";
import { requireSome } from "./replies.ts";
import { defaultsQuery, deliveryOf } from "./request.ts";

export const rum = endpoint({
  method: "POST",
  path: "/v1/rum",
  summary: "Report a page's errors and timings, as /v1/rum.js does",
  access: ["ingest"],
  // In a header, the key would cost each page a preflight.
  keyPlace: {
    read: ({ url }) => new URL(url).searchParams.get("key"),
    isPublic: true,
    missing: { status: 401, detail: "Send an ingest-only key, as ?key=KEY." },
  },
  query: defaultsQuery,
  accepts: ["application/json", "text/plain"],
  statuses: [202],
  reply: ingestReceipt,
  async handle(input) {
    const { request, query } = input;
    const delivery = deliveryOf("rum", input);
    const visitor = {
      userAgent: request.headers.get("user-agent") ?? undefined,
      country: asText(request.cf?.country),
      region: asText(request.cf?.colo),
    };
    return requireSome(
      await withBody(request, MAX_RUM_BODY_BYTES, (body) =>
        deliver(decodeRum(decodeText(body), { ...query, visitor }), delivery),
      ),
    );
  },
});

export const rumScript = endpoint({
  method: "GET",
  path: "/v1/rum.js",
  summary: "The script that reports a page's errors and timings",
  access: "public",
  gives: ["text/javascript"],
  handle: async () =>
    new Response(RUM_SCRIPT, {
      headers: {
        "content-type": "text/javascript; charset=utf-8",
        "cache-control": "public, max-age=3600",
        "access-control-allow-origin": "*",
        "cross-origin-resource-policy": "cross-origin",
      },
    }),
});
