import { z } from "zod";
import { decodeText } from "#lib/formats/body/text";
import { decodeEvents } from "#lib/formats/events/index";
import { TimeZone } from "#lib/formats/time-zone";
import { deliver } from "#lib/ingest/deliver";
import { Problem } from "#lib/problem";
import { ingestReceipt } from "#schemas/event";
import { MAX_STREAMED_BODY_BYTES } from "#schemas/limits";
import { withBody } from "../http/body.ts";
import { endpoint } from "../http/endpoint.ts";
import { defaultsQuery, deliveryOf } from "./request.ts";

export const events = endpoint({
  method: "POST",
  path: "/v1/events",
  summary: "Send events as JSON, NDJSON or lines of text",
  access: ["ingest"],
  query: defaultsQuery.extend({
    timezone: z.string().optional().describe("For times that name no zone: Europe/Berlin, UTC or +02:00"),
  }),
  accepts: ["application/json", "application/x-ndjson", "text/plain"],
  statuses: [202],
  reply: ingestReceipt,
  async handle(input) {
    const { request, query } = input;
    const delivery = deliveryOf("events", input);
    const type = request.headers.get("content-type") ?? "";
    const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
    const options = { ...query, isJson: /json/i.test(type), zone: zoneOf(query.timezone) };
    const receipt = await withBody(request, MAX_STREAMED_BODY_BYTES, (body) =>
      deliver(decodeEvents(decodeText(body, charset), options), delivery),
    );
    const [first] = receipt.errors;
    if (receipt.accepted > 0 || receipt.dropped || !first) return receipt;
    throw new Problem(400, `No event was kept. Line ${first.line}: ${first.reason}`, receipt);
  },
});

function zoneOf(name: string | undefined): TimeZone | undefined {
  if (!name) return undefined;
  // In a query string, a + that was not escaped arrives as a space.
  const zone = TimeZone.named(name.replace(/^ /, "+"));
  if (zone) return zone;
  throw new Problem(
    400,
    "timezone: expected a name such as Europe/Berlin or UTC, or an offset such as +02:00",
  );
}
