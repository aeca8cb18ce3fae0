import { Envelope, type SentRecord } from "#lib/formats/aws/envelope";
import { decodeFirehose } from "#lib/formats/aws/firehose";
import { openRecords } from "#lib/formats/aws/identity";
import { deliver } from "#lib/ingest/deliver";
import { Problem, toProblem } from "#lib/problem";
import { MAX_FIREHOSE_HASHED_BYTES, MAX_STREAMED_BODY_BYTES } from "#schemas/limits";
import { withBody } from "../http/body.ts";
import { endpoint } from "../http/endpoint.ts";
import { held } from "../http/held-bodies.ts";
import { type Intake, onceFor } from "./identity.ts";
import { refusalAs, rejectionHeaders } from "./replies.ts";
import { defaultsQuery } from "./request.ts";

const ERROR_MESSAGE_CHARACTERS = 8192;

/** Firehose takes a compressed reply for a failure. */
const UNCOMPRESSED = { "cache-control": "no-transform" };

export const firehose = endpoint({
  method: "POST",
  path: "/v1/firehose",
  summary: "Take an Amazon Data Firehose stream, such as one of CloudWatch Logs",
  access: ["ingest"],
  keyPlace: {
    read: ({ headers }) => headers.get("x-amz-firehose-access-key"),
    isPublic: false,
    missing: { status: 401, detail: "Give the stream a Headland key as its access key." },
  },
  query: defaultsQuery,
  accepts: ["application/json"],
  refuse,
  async handle(input) {
    const envelope = new Envelope();
    try {
      const receipt = await withBody(input.request, MAX_STREAMED_BODY_BYTES, (body) =>
        receive(input, envelope, envelope.records(held(input.request, body, MAX_FIREHOSE_HASHED_BYTES))),
      );
      const headers = { ...UNCOMPRESSED, ...rejectionHeaders("record", receipt) };
      return Response.json(echo(input.request, envelope.requestId), { headers });
    } catch (thrown) {
      const { status, message, document } = toProblem(thrown, input.caller.tenant);
      throw new Problem(status, message, { ...document, requestId: envelope.requestId });
    }
  },
});

async function receive(input: Intake, envelope: Envelope, sent: AsyncGenerator<SentRecord>) {
  const { headers } = input.request;
  const { digest, isUnique, records } = await openRecords(sent);
  const options = {
    ...input.query,
    sourceArn: headers.get("x-amz-firehose-source-arn"),
    commonAttributes: headers.get("x-amz-firehose-common-attributes"),
  };
  // Records put directly can repeat, and so can an id that a script or a replay gives.
  const { requestId } = echo(input.request, envelope.requestId);
  const mark = isUnique ? digest : requestId ? `${requestId} ${digest}` : undefined;
  return deliver(decodeFirehose(records, options), onceFor("firehose", input, mark));
}

function echo({ headers }: Request, idInBody: unknown) {
  return {
    requestId: headers.get("x-amz-firehose-request-id") ?? String(idInBody ?? ""),
    timestamp: Date.now(),
  };
}

function refuse(problem: Problem, request: Request): Response {
  const errorMessage = problem.message.slice(0, ERROR_MESSAGE_CHARACTERS);
  // After a 413, and no other refusal, Firehose drops the batch without writing it to its backup.
  const told = problem.status === 413 ? new Problem(400, problem.message) : problem;
  return refusalAs(told, { ...echo(request, problem.document.requestId), errorMessage }, UNCOMPRESSED);
}
