import { decodeBaselime } from "#lib/formats/baselime/events";
import type { Chunks } from "#lib/formats/body/bytes";
import { decodeText } from "#lib/formats/body/text";
import { deliver } from "#lib/ingest/deliver";
import { Problem } from "#lib/problem";
import { MAX_INGEST_PARAMETER_LENGTH, MAX_STREAMED_BODY_BYTES } from "#schemas/limits";
import { withBody } from "../http/body.ts";
import { endpoint } from "../http/endpoint.ts";
import type { Intake } from "./identity.ts";
import { refusalAs } from "./replies.ts";
import { defaultsQuery, deliveryOf } from "./request.ts";

/** Baselime's clients add the dataset to a base address. Under `/v1` alone, a mistyped route would be a dataset. */
export const baselime = endpoint({
  method: "POST",
  path: "/v1/baselime/{dataset}",
  summary: "Send events by Baselime's events API, which /v1/logs also takes",
  access: ["ingest"],
  query: defaultsQuery,
  accepts: ["application/json"],
  statuses: [202],
  refuse: (problem) => refusalAs(problem, { message: problem.message }),
  handle: (input) =>
    withBody(input.request, MAX_STREAMED_BODY_BYTES, (body) =>
      receiveBaselime(input, body, input.params.dataset),
    ),
});

export async function receiveBaselime(input: Intake, body: Chunks, dataset: string): Promise<Response> {
  const { headers } = input.request;
  const query = {
    dataset: input.query.dataset || label("dataset", dataset),
    service: label("x-service", headers.get("x-service")) || input.query.service,
  };
  const namespace = label("x-namespace", headers.get("x-namespace"));
  const records = decodeBaselime(decodeText(body), { ...query, namespace });
  const { accepted, rejected, errors } = await deliver(records, deliveryOf("baselime", { ...input, query }));
  if (rejected === 0) return Response.json({ message: "Request Accepted" }, { status: 202 });
  return Response.json({ message: "Bad Request", accepted, rejected, invalid: errors }, { status: 400 });
}

function label(name: string, value: string | null): string | undefined {
  if (!value || value.length <= MAX_INGEST_PARAMETER_LENGTH) return value || undefined;
  throw new Problem(400, `${name}: is over ${MAX_INGEST_PARAMETER_LENGTH} characters`);
}
