import { describe, expect, test } from "vitest";
import { describeWithClickHouse, useClickHouse } from "#tests/support/clickhouse";
import { OWNER_KEY } from "#tests/support/headland";
import { loopbackServer } from "#tests/support/loopback-server";
import { DELTA, metric, point } from "#tests/support/metrics";
import { allEvents, keepSending, numbered, PATIENTLY, startMigration } from "#tests/support/migrations";
import { newTeam, refusal } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

describe("forwarding as OTLP", () => {
  const headers = { "x-team": "vendor-secret" };
  const nanos = (ms) => `${ms}000000`;
  const attributes = (fields) =>
    Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));

  /** Sends a log, a failed span and a point of each type of metric. */
  async function sendOfEach(as) {
    const now = Date.now();
    const resource = {
      attributes: attributes({ "service.name": "shop", "service.version": "1.2", "host.name": "h1" }),
    };
    const ids = { traceId: "ab".repeat(16), spanId: "cd".repeat(8) };
    const scope = { name: "lib", version: "3" };
    const log = { ...ids, timeUnixNano: nanos(now), severityNumber: 13, body: { stringValue: "low stock" } };
    const exception = attributes({
      "exception.type": "TypeError",
      "exception.message": "no cart",
      "exception.stacktrace": "at pay",
    });
    const span = {
      ...ids,
      parentSpanId: "ef".repeat(8),
      name: "pay",
      kind: 2,
      startTimeUnixNano: nanos(now),
      endTimeUnixNano: `${now + 12}500000`,
      attributes: [{ key: "tries", value: { intValue: "3" } }],
      status: { code: 2, message: "declined" },
      events: [{ name: "exception", timeUnixNano: nanos(now + 1), attributes: exception }],
      links: [{ ...ids, attributes: attributes({ why: "retry" }) }],
    };
    const at = (rest) => [point(now, { start: now - 1000, labels: { route: "/pay" }, ...rest })];
    const exemplars = [{ ...ids, timeUnixNano: nanos(now), asDouble: 4 }];
    const metrics = [
      metric("gauge", at({ asDouble: 1.5 })),
      metric("sum", at({ asInt: "7", exemplars }), { temporality: DELTA }),
      metric(
        "histogram",
        at({ count: 3, sum: 9, min: 1, max: 5, explicitBounds: [2], bucketCounts: [1, 2] }),
      ),
      metric(
        "exponentialHistogram",
        at({ count: 3, scale: 1, zeroCount: 1, positive: { offset: -1, bucketCounts: [2] } }),
      ),
      metric("summary", at({ count: 2, sum: 3, quantileValues: [{ quantile: 0.5, value: 1 }] })),
    ];
    await headland.must(
      "POST",
      "/v1/logs",
      { resourceLogs: [{ resource, scopeLogs: [{ scope, logRecords: [log] }] }] },
      as,
    );
    await headland.must(
      "POST",
      "/v1/traces",
      { resourceSpans: [{ resource, scopeSpans: [{ scope, spans: [span] }] }] },
      as,
    );
    await headland.must(
      "POST",
      "/v1/metrics",
      { resourceMetrics: [{ resource, scopeMetrics: [{ scope, metrics }] }] },
      as,
    );
  }

  const numbersIn = (requests) =>
    requests
      .flatMap(({ body }) => [...body.matchAll(/"order (\d+) was placed"/g)])
      .map(([, n]) => Number(n))
      .sort((a, b) => a - b);

  test("logs, spans and metrics arrive as they were sent, once, though one signal fails for a while", async () => {
    const [{ asOwner }, vendorTeam] = [await newTeam(headland), await newTeam(headland)];
    let isFailing = false;
    const vendor = await loopbackServer(async ({ url, body }) => {
      if (isFailing && url.endsWith("metrics?key=vendor-secret")) return [503];
      const asJson = { ...vendorTeam.asKey, headers: { "content-type": "application/json" } };
      return [(await headland.call("POST", url.replace(/^\/otlp|\?.*/g, ""), body, asJson)).status];
    });
    await headland.must("POST", "/v1/events", { message: "from before" }, asOwner);
    const migration = await startMigration(
      headland,
      { type: "otlp", url: `${vendor.url}/otlp/?key=vendor-secret`, headers },
      asOwner,
    );
    expect(migration.made.target).toMatchObject({ headerNames: ["x-team"] });
    expect(JSON.stringify(migration.made)).not.toContain("vendor-secret");

    await migration.patch({ paused: true });
    await sendOfEach(asOwner);
    isFailing = true;
    await migration.patch({ paused: false });
    await migration.until({ status: "copying", lastError: { message: expect.stringContaining("503") } });
    isFailing = false;
    await migration.until({ status: "in-sync", progress: { forwarded: 7 }, losses: [] });

    const comparable = (events) => events.map(({ id, "log.record.uid": _, ...fields }) => fields);
    const [, ...sent] = await allEvents(headland, asOwner);
    expect(comparable(await allEvents(headland, vendorTeam.asKey))).toEqual(comparable(sent));
    expect(new Set(vendor.requests.map((request) => request.headers["x-team"]))).toEqual(
      new Set(["vendor-secret"]),
    );
    expect(await refusal(migration.act("switch"))).toMatch(/^409: Forwarding has nothing to switch/);
    expect((await migration.act("finish")).body).toMatchObject({ finished: true, active: false });
  });

  test("a backlog outlasts a kill, is cut to the size that is taken, and loses only what is refused", async () => {
    const { asOwner } = await newTeam(headland);
    let isDown = false;
    const taken = [];
    const vendor = await loopbackServer((request) => {
      if (isDown) return [429];
      if (numbersIn([request]).length > 64) return [413];
      if (numbersIn([request]).includes(77)) return [400, "not this one"];
      taken.push(request);
      return [200, "{}"];
    });
    const migration = await startMigration(headland, { type: "otlp", url: vendor.url }, asOwner);
    isDown = true;
    await headland.must("POST", "/v1/events", numbered(0, 200), asOwner);
    await headland.must("POST", "/v1/storage/seal", undefined, asOwner);
    await migration.until({
      backlog: { events: 200 },
      lastError: { message: expect.stringContaining("429") },
    });
    await headland.kill();
    isDown = false;
    await headland.start();

    await expect
      .poll(() => numbersIn(taken), PATIENTLY)
      .toEqual([...Array(200).keys()].filter((n) => n !== 77));
    await migration.until({
      status: "in-sync",
      losses: [{ reason: expect.stringContaining("not this one"), events: 1 }],
    });
  });

  test("a vendor that never answers holds up neither ingest nor another vendor", async () => {
    const { asOwner } = await newTeam(headland);
    let answer = (_reply) => {};
    const answered = new Promise((resolve) => {
      answer = resolve;
    });
    const silent = await loopbackServer((request) => (numbersIn([request]).length > 0 ? answered : [200]));
    const sound = await loopbackServer();
    const stuck = await startMigration(headland, { type: "otlp", url: silent.url }, asOwner);
    const flowing = await startMigration(headland, { type: "otlp", url: sound.url }, asOwner);
    await headland.must("POST", "/v1/events", numbered(0, 5), asOwner);
    await expect.poll(() => numbersIn(silent.requests).length, PATIENTLY).toBeGreaterThan(0);
    await headland.must("POST", "/v1/events", numbered(5, 5), asOwner);
    await expect.poll(() => numbersIn(sound.requests), PATIENTLY).toEqual([...Array(10).keys()]);
    expect(await stuck.get()).toMatchObject({ backlog: { events: 10 }, losses: [] });
    answer([200]);
    for (const migration of [stuck, flowing]) {
      await migration.until({ status: "in-sync", progress: { forwarded: 10 } });
      await migration.remove();
    }
  });

  test("a connection that is dropped once does not refuse a target", async () => {
    const vendor = await loopbackServer((_, { drop }) => {
      if (vendor.requests.length === 1) drop();
      return [200];
    });
    const { asOwner } = await newTeam(headland);
    await (await startMigration(headland, { type: "otlp", url: vendor.url }, asOwner)).remove();
    expect(vendor.requests.map(({ url }) => url).slice(0, 2)).toEqual(["/v1/logs", "/v1/logs"]);
  });

  test("a wrong header or address is refused, without repeating the header", async () => {
    const vendor = await loopbackServer(({ url, headers: sent }) =>
      url.startsWith("/site")
        ? [200, "<html>", { "content-type": "text/html" }]
        : [401, `unknown team ${sent["x-team"]}`],
    );
    const create = (change) =>
      refusal(
        headland.call("POST", "/v1/migrations", {
          target: { type: "otlp", url: vendor.url, headers, ...change },
        }),
      );
    expect(await create({})).toMatch(/^400: target: .* with 401: unknown team \[hidden\]$/);
    expect(await create({ url: `${vendor.url}/site` })).toMatch(/^400: target: .* is a web page/);
    const itself = { url: headland.url, headers: { "x-api-key": OWNER_KEY } };
    expect(await create(itself)).toMatch(/^400: target: .* this very environment/);
    expect(await create({ headers: { Host: "other" } })).toMatch(/^400: target.headers.Host/);
  });
});

describeWithClickHouse("moving to ClickHouse", () => {
  const clickHouse = useClickHouse();

  /** The statements that would make the tables that are there now. */
  async function tables() {
    const { url, username, password } = clickHouse.target();
    const headers = { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` };
    const body = "SELECT create_table_query FROM system.tables WHERE database = 'headland' FORMAT TSV";
    return (await (await fetch(url, { method: "POST", headers, body })).text()).split("\n").filter(Boolean);
  }

  test("loses nothing through a kill and an outage, then serves reads, erases, and can be left", {
    timeout: 240_000,
  }, async () => {
    const { asOwner: as } = await newTeam(headland);
    const ask = () => headland.call("POST", "/v1/query", { timeframe: { from: "-1h" } }, as);
    const storeInUse = async () =>
      (await headland.must("GET", "/v1/environments", undefined, as)).items[0].store;
    await headland.must("POST", "/v1/events", numbered(0, 1500), as);
    await headland.must("POST", "/v1/storage/seal", undefined, as);
    const wrong = { target: { ...clickHouse.target(), password: "wrong" } };
    expect(await refusal(headland.call("POST", "/v1/migrations", wrong, as))).toMatch(/^400: target/);

    const sender = keepSending(headland, 1500, as);
    const migration = await startMigration(headland, clickHouse.target(), as);
    await clickHouse.setDown(true);
    await migration.until({ status: "copying", lastError: { message: expect.any(String) } });
    await clickHouse.setDown(false);
    await expect.poll(async () => (await migration.get()).progress.forwarded, PATIENTLY).toBeGreaterThan(0);
    await headland.kill();
    await headland.start();
    await migration.until({ status: "in-sync", comparison: { agrees: true } });
    const sent = await sender.stop();
    const embedded = await allEvents(headland, as);
    expect(embedded).toHaveLength(sent);

    expect((await migration.act("switch")).body).toMatchObject({ status: "switched" });
    expect(await storeInUse()).toEqual({ type: "clickhouse", migration: migration.made.id });
    expect(await allEvents(headland, as)).toEqual(embedded);
    await clickHouse.setDown(true);
    // Queries learn of a switch as they do of any change, through KV.
    await expect.poll(ask, PATIENTLY).toMatchObject({ status: 502 });
    await migration.act("switch-back");
    expect(await storeInUse()).toBeUndefined();
    await expect.poll(ask, PATIENTLY).toMatchObject({ status: 200 });
    await clickHouse.setDown(false);
    await migration.until({ status: "in-sync" });
    await migration.act("switch");
    expect((await migration.act("finish")).body).toMatchObject({
      status: "switched",
      finished: true,
      active: true,
    });

    await headland.must("POST", "/v1/events", numbered(sent, 20), as);
    await expect.poll(async () => (await allEvents(headland, as)).length, PATIENTLY).toBe(sent + 20);
    const { id } = await headland.must("POST", "/v1/deletions", { search: "user:u3" }, as);
    await expect
      .poll(() => headland.must("GET", `/v1/deletions/${id}`, undefined, as), PATIENTLY)
      .toMatchObject({ status: "complete" });
    const left = await allEvents(headland, as);
    expect(left).toHaveLength((sent + 20) * 0.9);

    const [{ id: environment }] = (await headland.must("GET", "/v1/environments", undefined, as)).items;
    await headland.must("PATCH", `/v1/environments/${environment}`, { retentionDays: 59 }, as);
    await expect.poll(tables, PATIENTLY).toEqual([expect.stringContaining("+ 60) * 86400")]);

    const back = await startMigration(headland, { type: "embedded" }, as);
    await back.act("switch");
    await back.act("finish");
    expect([await storeInUse(), (await migration.get()).active]).toEqual([undefined, false]);
    expect(await allEvents(headland, as)).toEqual(left);
    await expect.poll(tables, PATIENTLY).toEqual([]);
    expect((await migration.remove()).status).toBe(204);
  });

  test("a deleted workspace takes its copy with it", async () => {
    const { id, asOwner } = await newTeam(headland);
    await headland.must("POST", "/v1/events", numbered(0, 10), asOwner);
    await (await startMigration(headland, clickHouse.target(), asOwner)).until({ status: "in-sync" });
    expect(await tables()).toHaveLength(1);
    await headland.must("DELETE", `/v1/workspaces/${id}`);
    await expect.poll(tables, PATIENTLY).toEqual([]);
  });
});
