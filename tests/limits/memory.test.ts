import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort } from "#cli/server/ports";
import * as limits from "#schemas/limits";
import { Headland, OWNER_KEY } from "#tests/support/headland";
import { FRESH, Site, times } from "#tests/support/site";
import { newTeam } from "#tests/support/teams";
import { ISOLATES, liveMegabytes } from "../../bench/telemetry/memory.ts";
import { ISOLATE_MEGABYTES } from "./platform/limits.ts";
import { listOf } from "./strict.ts";

const headland = new Headland();
const inspectorPort = await freePort();
beforeAll(() => headland.start({ flags: ["--inspector-port", String(inspectorPort)] }));
afterAll(() => headland.dispose());

/** Sends all of a body but its last byte, which `finish` sends. */
async function beginUpload(path, body, headers = { authorization: `Bearer ${OWNER_KEY}` }) {
  const upload = request(headland.url + path, {
    method: "POST",
    agent: false,
    headers: { ...headers, "content-length": body.length },
  });
  const status = once(upload, "response").then(([response]) => response.resume().statusCode);
  await new Promise((written) => upload.write(body.subarray(0, -1), written));
  return { status, finish: () => upload.end(body.subarray(-1)) && status };
}

test("the gateway, while eight senders are at the end of the largest bodies that it holds whole", async () => {
  const body = Buffer.from('{"resourceLogs":[]}'.padEnd(limits.MAX_HELD_BODY_BYTES));
  const uploads = await times(8, () => beginUpload("/v1/logs", body));
  const megabytes = await liveMegabytes(inspectorPort, ISOLATES.Gateway);
  expect(megabytes).toBeLessThan(ISOLATE_MEGABYTES);
  // A small body is taken meanwhile, and a large one once there is room.
  await headland.must("POST", "/v1/logs", { resourceLogs: [] });
  expect(new Set(await Promise.all(uploads.map(({ finish }) => finish())))).toEqual(new Set([200, 429]));
  await headland.must("POST", "/v1/logs", body);
});

/** A frame of zstd that holds its bytes as they are. */
function rawZstd(blocks, size = 128 * 1024) {
  const block = (isLast) => {
    const bytes = Buffer.alloc(3 + size, "\n");
    bytes.writeUIntLE(size * 8 + Number(isLast), 0, 3);
    return bytes;
  };
  return Buffer.concat([
    Buffer.from("28b52ffd0058", "hex"),
    ...listOf(blocks, (at) => block(at === blocks - 1)),
  ]);
}

test.each([
  ["zstd that no header names", "/v1/events", () => rawZstd(180), 6, undefined],
  ["Logpush in zstd", "/v1/logpush", () => rawZstd(180), 6, undefined],
  ["JSON with no key", "/v1/session", () => Buffer.from("{}".padEnd(limits.MAX_JSON_BODY_BYTES)), 32, {}],
])("the gateway, while senders are at the end of %s", async (_, path, make, senders, headers) => {
  const body = make();
  const uploads = await times(senders, () => beginUpload(path, body, headers));
  expect(await liveMegabytes(inspectorPort, ISOLATES.Gateway)).toBeLessThan(ISOLATE_MEGABYTES);
  expect(await Promise.all(uploads.map(({ finish }) => finish()))).toContain(429);
});

test("a workspace's stalled uploads leave room for another's, and are then ended", async () => {
  const body = Buffer.from('{"resourceLogs":[]}'.padEnd(limits.MAX_HELD_BODY_BYTES));
  const { asKey } = await newTeam(headland);
  const stalled = [await beginUpload("/v1/logs", body), await beginUpload("/v1/logs", body)];
  await headland.must("POST", "/v1/logs", body.subarray(0, 10 * 2 ** 20), asKey);
  expect(await Promise.all(stalled.map(({ status }) => status))).toEqual([408, 429]);
  await headland.must("POST", "/v1/logs", body);
}, 120_000);

test("the processor, under ingest, sealing and eight queries that each hold the most groups", async () => {
  await headland.must("POST", "/v1/environments", { name: "heavy", shards: 4 });
  const as = { headers: { "headland-environment": "heavy" } };
  const post = (path, body?) => headland.must("POST", path, body, as);
  const send = (part) =>
    post(
      "/v1/events",
      listOf(2500, (at) => ({ user: `€${part} ${at}`.padEnd(1000, "u"), dataset: `d${part >> 2}` })),
    );
  for (let part = 0; part < 4; part++) await send(part);
  const query = { timeframe: { from: "-1h" }, datasets: ["d0"], groupBys: ["user"], limit: 10 };
  const ask = async () => expect((await post("/v1/query", query)).totalGroups).toBe(10_000);
  const ingest = async () => {
    for (let part = 4; part < 8; part++) await send(part);
    await post("/v1/storage/seal");
  };
  const [ingesting, asked] = [ingest(), listOf(8, ask)];
  // Once one has its answer, the others are at every stage.
  await Promise.race(asked);
  const megabytes = await liveMegabytes(inspectorPort, ISOLATES.Processor);
  await Promise.all([ingesting, ...asked]);
  expect(megabytes).toBeLessThan(ISOLATE_MEGABYTES);
});

test("the edge, while twelve large bodies are stored for visitors who do not read", async () => {
  const body = Buffer.alloc(16 * 2 ** 20);
  const site = await Site.open(headland, (_, response) => response.writeHead(200, FRESH).end(body));
  const stalled = await times(12, (at) => site.stream(`/${at}`));
  const megabytes = await liveMegabytes(inspectorPort, "headland-edge");
  expect(megabytes).toBeLessThan(ISOLATE_MEGABYTES);
  for (const response of stalled) response.destroy();
});
