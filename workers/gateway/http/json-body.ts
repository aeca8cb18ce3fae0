import { parseJson } from "#lib/formats/json";
import { Problem } from "#lib/problem";
import { MAX_JSON_BODY_BYTES, MAX_JSON_BODY_DEPTH } from "#schemas/limits";
import { readSentBody } from "./body.ts";

/** Reads a JSON body of bounded size and depth. */
export async function readJson(request: Request): Promise<unknown> {
  return jsonOf(await readBytes(request));
}

export function jsonOf(bytes: Uint8Array, maxDepth = MAX_JSON_BODY_DEPTH): unknown {
  const text = textOf(bytes);
  if (text.trim() === "") throw new Problem(400, "body: is empty, where JSON is expected");
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (error) {
    throw new Problem(400, `body: is not JSON (${error instanceof Error ? error.message : error})`);
  }
  if (isDeeperThan(value, maxDepth)) throw new Problem(400, `body: is nested more than ${maxDepth} deep`);
  return value;
}

/** A body as it was sent, for a route that must look at it before it is parsed. */
export const readBytes = (request: Request) => readSentBody(request, MAX_JSON_BODY_BYTES);

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    throw new Problem(400, "body: is not UTF-8 text");
  }
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1));
}
