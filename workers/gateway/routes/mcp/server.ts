import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Problem, toProblem } from "#lib/problem";
import { MAX_TOOL_RESULT_CHARACTERS } from "#schemas/limits";
import type { Endpoint } from "../../http/endpoint.ts";
import type { Call } from "../config/resource.ts";
import { INSTRUCTIONS, TOOLS } from "./tools.ts";

/** Answers one message. Nothing is kept between messages, so any isolate can take the next. */
export function answerMcp(
  call: Call,
  parsedBody: unknown,
  endpoints: readonly Endpoint[],
): Promise<Response> {
  const handler = createMcpHandler(() => serverFor(call, endpoints), { maxSubscriptions: 0 });
  return handler.fetch(call.request, { parsedBody });
}

function serverFor(call: Call, endpoints: readonly Endpoint[]): McpServer {
  const server = new McpServer(
    { name: "headland", version: "1" },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, [route, hint]] of Object.entries(TOOLS)) {
    const endpoint = endpoints.find(({ method, path }) => `${method} ${path}` === route);
    // The caller was admitted for reading, and is not checked again.
    if (!endpoint?.access.includes("read")) throw new Error(`${route} is not a route that readers may call.`);
    const tool = {
      description: `${endpoint.summary}. ${hint}`,
      inputSchema: inputOf(endpoint),
      annotations: { readOnlyHint: true, openWorldHint: false },
    };
    server.registerTool(name, tool, (input) => use(endpoint, call, input));
  }
  return server;
}

function inputOf({ body, query = z.object({}), path }: Endpoint): z.ZodObject {
  // A copy has no id, which would hide its members behind a reference.
  if (body instanceof z.ZodObject) return body.clone(body.def);
  const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string()]);
  return z.strictObject({ ...query.shape, ...Object.fromEntries(params) });
}

async function use(endpoint: Endpoint, call: Call, input: Record<string, unknown>): Promise<CallToolResult> {
  const { method, body } = endpoint;
  const parameters = body
    ? {}
    : Object.fromEntries(Object.entries(input).map(([name, value]) => [name, String(value)]));
  const address = new URL(`?${new URLSearchParams(parameters)}`, call.request.url);
  const request = new Request(address, { method, body: body && JSON.stringify(input) });
  try {
    const text = await (await endpoint.run({ ...call, request }, call.caller, parameters)).text();
    if (text.length <= MAX_TOOL_RESULT_CHARACTERS) return { content: [{ type: "text", text }] };
    throw new Problem(
      422,
      `The result has ${text.length} characters, and ${MAX_TOOL_RESULT_CHARACTERS} is the most. Ask for less: a lower limit, or a narrower search.`,
    );
  } catch (thrown) {
    return {
      isError: true,
      content: [{ type: "text", text: toProblem(thrown, call.caller.tenant).message }],
    };
  }
}
