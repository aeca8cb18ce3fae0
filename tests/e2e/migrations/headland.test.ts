import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { configurationOf, issuesOf } from "#tests/support/furnish";
import { Headland } from "#tests/support/headland";
import { loopbackServer } from "#tests/support/loopback-server";
import { exportOf, metric, point } from "#tests/support/metrics";
import {
  ALL_OF_IT,
  allEvents,
  keepEditing,
  keepSending,
  numbered,
  PATIENTLY,
  startMigration,
} from "#tests/support/migrations";
import { ALL_SCOPES, newTeam, refusal } from "#tests/support/teams";

const [old, next] = [new Headland(), new Headland()];
beforeAll(() => Promise.all([old.start(), next.start()]));
afterAll(() => Promise.all([old.dispose(), next.dispose()]));

/** A workspace on each install, and the target that leads from the first to the second. */
async function newPair() {
  const [here, there] = [await newTeam(old), await newTeam(next)];
  return { here, there, target: { type: "headland", url: next.url, key: there.asKey.key } };
}

const environmentOf = async (headland, as) =>
  (await headland.must("GET", "/v1/environments", undefined, as)).items[0];
const configure = async (headland, settings, as) =>
  headland.must("PATCH", `/v1/environments/${(await environmentOf(headland, as)).id}`, settings, as);
const lines = (events) => events.map((event) => JSON.stringify(event)).join("\n");

test("a move under steady ingest and edits loses and doubles nothing, though each install is killed", {
  timeout: 240_000,
}, async () => {
  const { here, there, target } = await newPair();
  const as = here.asOwner;
  for (let first = 0; first < 3000; first += 300) {
    await old.must("POST", "/v1/events", numbered(first, 300), as);
    await old.must("POST", "/v1/storage/seal", undefined, as);
  }
  const [sender, editor] = [keepSending(old, 3000, as), keepEditing(old, as)];
  const migration = await startMigration(old, target, as);
  expect(migration.made).toMatchObject({ status: "copying", target: { type: "headland", url: next.url } });
  expect(migration.made.progress.past).toBeGreaterThanOrEqual(3000);

  await migration.until({ configuration: { copied: true } });
  await next.kill();
  const sentBefore = sender.next;
  await migration.until({
    status: "copying",
    lastError: { message: expect.stringContaining("could not be reached") },
  });
  await expect.poll(() => sender.next, PATIENTLY).toBeGreaterThan(sentBefore + 100);
  await configure(old, { shards: 3 }, as);
  await old.must("POST", "/v1/storage/seal", undefined, as);
  const { backlog, lagMs, progress } = await migration.get();
  expect([backlog.events > 0, lagMs > 0, backlog.boundDays]).toEqual([true, true, 30]);
  expect(await refusal(migration.act("switch"))).toMatch(/^409: The migration is not in sync/);

  await next.start();
  await expect
    .poll(async () => (await migration.get()).progress.forwarded, PATIENTLY)
    .toBeGreaterThan(progress.forwarded);
  await old.kill();
  await old.start();
  await migration.until({
    status: "in-sync",
    progress: { share: 1 },
    comparison: { agrees: true },
    lastError: null,
  });
  expect((await migration.act("switch")).body).toMatchObject({ status: "switched" });

  const [sent] = await Promise.all([sender.stop(), editor.stop()]);
  await old.must("POST", "/v1/storage/seal", undefined, as);
  const stateOf = async (headland, as) => ({
    ...(await configurationOf(headland, as)),
    issues: await issuesOf(headland, as),
  });
  const expectEqual = async () => {
    const [wanted, found] = [await stateOf(old, as), await stateOf(next, there.asKey)];
    expect({ ...found, keys: found.keys.slice(1) }).toEqual(wanted);
    return wanted;
  };
  const { queries, issues } = await vi.waitFor(expectEqual, PATIENTLY);
  expect([queries.length > 0, issues.length > 0]).toEqual([true, true]);
  expect((await migration.act("finish")).body).toMatchObject({ finished: true, active: false, losses: [] });
  const copied = await allEvents(next, there.asKey);
  expect(copied.flatMap(({ n }) => n ?? []).sort((a, b) => a - b)).toEqual([...Array(sent).keys()]);
  const errors = copied.filter(({ issueId }) => issueId).length;
  const countsOf = (some) => some.reduce((sum, { count }) => sum + count, 0);
  await expect.poll(async () => countsOf(await issuesOf(next, there.asKey)), PATIENTLY).toBe(errors);
  expect(copied).toEqual(await allEvents(old, as));
  expect(await refusal(migration.act("switch-back"))).toMatch(/^409: The migration is finished/);

  const patterns = async () => (await next.must("GET", "/v1/patterns", undefined, there.asKey)).items;
  const orders = async () => (await patterns()).filter(({ template }) => template.startsWith("order"));
  await expect.poll(async () => countsOf(await orders()), PATIENTLY).toBe(sent);
});

test("a move home brings what was stored and revoked since, and spares stragglers", async () => {
  const { here, there, target } = await newPair();
  const home = { type: "headland", url: old.url, key: here.asKey.key };
  const create = (from, to, as) => refusal(from.call("POST", "/v1/migrations", { target: to }, as));
  const leaked = await old.must("POST", "/v1/keys", { name: "leaked", scopes: ["admin"] }, here.asOwner);
  await old.must("POST", "/v1/events", numbered(0, 30), here.asOwner);
  const out = await startMigration(old, target, here.asOwner);
  await out.until({ status: "in-sync" });
  expect(await create(next, home, there.asOwner)).toMatch(/^409: The environment is silent/);
  await out.act("switch");
  expect(await create(next, home, there.asOwner)).toMatch(/^400: .* is moving to another install/);
  await out.act("finish");

  await old.must("POST", "/v1/events", numbered(30, 5), here.asOwner);
  await next.must("POST", "/v1/events", numbered(35, 10), there.asOwner);
  await next.must("DELETE", `/v1/keys/${leaked.id}`, undefined, there.asOwner);
  const back = await startMigration(next, home, there.asOwner);
  await back.until({ status: "in-sync", comparison: { sourceEvents: 40, targetEvents: 40 } });
  expect((await back.act("switch")).body.status).toBe("switched");
  expect(await allEvents(old, here.asOwner)).toHaveLength(45);
  expect((await old.call("GET", "/v1/keys", undefined, { key: leaked.secret })).status).toBe(401);
  const sides = [await environmentOf(old, here.asOwner), await environmentOf(next, there.asOwner)];
  expect(sides.map(({ silent }) => silent)).toEqual([false, true]);
});

test("a target that shows writes late is switched to, and silenced though it was down for the switch back", async () => {
  const { here, there, target } = await newPair();
  const way = { isDown: false, isLate: false, held: [] };
  const relay = await loopbackServer(async ({ url, headers }, { method, bytes }) => {
    const pass = () => fetch(next.url + url, { method, headers, body: method === "GET" ? undefined : bytes });
    if (way.isDown) return [503];
    if (way.isLate && url === "/v1/copies")
      return way.held.push(pass) && [200, JSON.stringify({ stored: 1, known: 0, expired: 0 })];
    const response = await pass();
    const body = await response.text();
    if (url === "/v1/query") for (const late of way.held.splice(0)) await late();
    return [response.status, body];
  });
  const migration = await startMigration(old, { ...target, url: relay.url }, here.asOwner);
  await migration.until({ status: "in-sync" });
  way.isLate = true;
  await old.must("POST", "/v1/events", { message: "late" }, here.asOwner);
  expect((await migration.act("switch")).body).toMatchObject({ status: "switched" });

  way.isDown = true;
  await migration.act("switch-back");
  expect((await migration.remove()).status).toBe(204);
  const isSilent = async () => (await environmentOf(next, there.asOwner)).silent;
  expect([(await environmentOf(old, here.asOwner)).silent, await isSilent()]).toEqual([false, false]);
  way.isDown = false;
  await expect.poll(isSilent, PATIENTLY).toBe(true);
});

test("an erasure reaches the target, and spares events that came after it", async () => {
  const { here, there, target } = await newPair();
  const as = here.asOwner;
  await old.must("POST", "/v1/events", numbered(0, 100), as);
  const migration = await startMigration(old, target, as);
  await migration.until({ status: "in-sync" });

  expect((await migration.patch({ paused: true })).body.paused).toBe(true);
  await old.must("POST", "/v1/events", numbered(100, 100), as);
  const unanswered = lines(await allEvents(old, as, { search: "user:u3" }));
  const deleting = old.must("POST", "/v1/deletions", { search: "user:u3" }, as);
  await migration.until({ backlog: { events: 100, erasures: 20 } });
  await old.must("POST", "/v1/events", numbered(200, 100), as);
  const [{ id, status }] = (await old.must("GET", "/v1/deletions", undefined, as)).items;
  expect([status, (await allEvents(next, there.asKey)).length]).toEqual(["pending", 100]);

  await migration.patch({ paused: false });
  await deleting;
  await expect
    .poll(() => old.must("GET", `/v1/deletions/${id}`, undefined, as), PATIENTLY)
    .toMatchObject({ status: "complete" });
  await migration.until({ backlog: { events: 0, erasures: 0 } });
  // As a write would that had timed out, and lands only now.
  expect(await next.must("POST", "/v1/copies", unanswered, there.asKey)).toMatchObject({ stored: 0 });
  const left = await allEvents(next, there.asKey, { search: "user:u3" });
  expect(left.map(({ n }) => n >= 200)).toEqual(Array(10).fill(true));
  expect(await allEvents(next, there.asKey)).toEqual(await allEvents(old, as));
});

test("sides that differ are not switched, while the target's own events make no difference", async () => {
  const { here, there, target } = await newPair();
  await old.must("POST", "/v1/events", numbered(0, 50), here.asOwner);
  await next.must("POST", "/v1/events", numbered(1000, 5), there.asKey);
  const migration = await startMigration(old, target, here.asOwner);
  await migration.until({ status: "in-sync", comparison: { sourceEvents: 50, targetEvents: 50 } });
  expect(await refusal(migration.act("finish"))).toMatch(/^409: The migration has not been switched/);
  expect((await migration.act("switch")).body.status).toBe("switched");
  expect(await refusal(migration.remove())).toMatch(/^409: .* Switch back, or finish it/);
  expect((await migration.act("switch-back")).body).toMatchObject({ status: "in-sync", switchedAt: null });

  await next.must("POST", "/v1/deletions", { search: "n:1" }, there.asKey);
  expect(await refusal(migration.act("switch"))).toMatch(/^409: .* The two sides differ in 1 of/);
  const { comparison } = await migration.get();
  expect(comparison).toMatchObject({ agrees: false, sourceEvents: 50, targetEvents: 49 });
  expect(comparison.differences[0]).toMatchObject({
    query: "count",
    source: comparison.differences[0].target + 1,
  });
  expect((await migration.remove()).status).toBe(204);
});

test("a revoked key fails a migration, and a new one takes it on", async () => {
  const { here, there, target } = await newPair();
  const newKey = () => next.must("POST", "/v1/keys", { name: "move", scopes: ALL_SCOPES }, there.asOwner);
  const first = await newKey();
  const migration = await startMigration(old, { ...target, key: first.secret }, here.asOwner);
  await migration.until({ status: "in-sync" });
  await next.must("DELETE", `/v1/keys/${first.id}`, undefined, there.asOwner);
  await old.must("POST", "/v1/events", numbered(0, 10), here.asOwner);
  await migration.until({ status: "failed", lastError: { message: expect.stringContaining("401") } });

  const elsewhere = { ...target, key: (await newTeam(next)).asKey.key };
  expect(await refusal(migration.patch({ target: elsewhere }))).toMatch(
    /^400: target: is not where the events/,
  );
  const { secret } = await newKey();
  expect((await migration.patch({ target: { ...target, key: secret } })).status).toBe(200);
  await migration.until({ status: "in-sync", backlog: { events: 0 } });
  expect(await allEvents(next, there.asKey)).toHaveLength(10);

  const audit = () => old.must("GET", "/v1/audit", undefined, here.asOwner).then(JSON.stringify);
  await expect.poll(audit, PATIENTLY).toContain("migration.updated");
  const files = readdirSync(old.data, { recursive: true }).filter((name) => /\.sqlite(-wal)?$/.test(name));
  const stored = files
    .map((name) => readFileSync(join(old.data, name), { encoding: "latin1", flag: "a+" }))
    .join();
  expect(stored).toContain(migration.made.id);
  for (const text of [await audit(), JSON.stringify(await migration.get()), stored])
    expect([text.includes(first.secret), text.includes(secret)]).toEqual([false, false]);
});

test("a wrong target is refused at creation", async () => {
  const { here, there, target } = await newPair();
  const create = (change, as = here.asOwner) =>
    refusal(old.call("POST", "/v1/migrations", { target: { ...target, ...change } }, as));
  const keyWith = async (...scopes) =>
    (await next.must("POST", "/v1/keys", { name: "k", scopes }, there.asOwner)).secret;
  expect(await create({ key: "wrong" })).toMatch(/^400: target: .* with 401/);
  expect(await create({ key: await keyWith("ingest") })).toMatch(/^400: target: .* needs the admin scope/);
  expect(await create({ key: await keyWith("admin") })).toMatch(/^400: target: .* needs the read scope/);
  expect(await create({ url: next.edgeUrl })).toMatch(/^400: target: /);
  expect(await create({ url: old.url, key: here.asKey.key })).toBe("400: target: That is this very install.");
  expect(await create({}, here.asKey)).toMatch(/^403: target.url: .* is a private address/);
  const blind = await old.must("POST", "/v1/keys", { name: "k", scopes: ["admin"] }, here.asOwner);
  expect(await create({}, { key: blind.secret })).toMatch(/^403: .* needs the read scope too/);
  expect(await create({ type: "ftp" })).toMatch(/^400: target.type: expected one of headland/);
  expect((await old.must("GET", "/v1/migrations", undefined, here.asOwner)).items).toEqual([]);
  await startMigration(old, target, here.asOwner);
  expect(await create({})).toMatch(/^409: The migration \w+ is under way/);
});

describe("copied events", () => {
  test("go by the retention as it is this moment", async () => {
    const { asKey } = await newTeam(next);
    const body = lines([{ id: "d".repeat(24), timestamp: Date.now() - 40 * 86_400_000 }]);
    expect(await next.must("POST", "/v1/copies", body, asKey)).toMatchObject({ expired: 1 });
    await configure(next, { retentionDays: 60 }, asKey);
    expect(await next.must("POST", "/v1/copies", body, asKey)).toMatchObject({ stored: 1 });
  });

  test("are stored once and as they are, and reach trends but not issues", async () => {
    const { here, there } = await newPair();
    const gauge = metric("gauge", [point(Date.now() - 3 * 3_600_000, { asDouble: 42 })]);
    await old.must("POST", "/v1/metrics", exportOf(gauge), here.asKey);
    await old.must(
      "POST",
      "/v1/events",
      { level: "error", "error.type": "TypeError", message: "no cart" },
      here.asKey,
    );
    const unscrubbed = { id: "f".repeat(24), timestamp: Date.now(), password: "kept as it was" };
    const events = [...(await allEvents(old, here.asKey)), unscrubbed];
    expect(events.filter(({ issueId }) => issueId)).toHaveLength(1);

    const zipped = { ...there.asKey, headers: { "content-encoding": "gzip" } };
    const expired = { id: "e".repeat(24), timestamp: 1000 };
    const first = await next.must(
      "POST",
      "/v1/copies",
      gzipSync(lines([events[0], events[0], expired])),
      zipped,
    );
    expect(first).toEqual({ stored: 1, known: 1, expired: 1 });
    expect(await next.must("POST", "/v1/copies", lines(events), there.asKey)).toEqual({
      stored: 2,
      known: 1,
      expired: 0,
    });
    expect(await allEvents(next, there.asKey)).toEqual(events);

    await next.must("POST", "/v1/storage/seal", undefined, there.asKey);
    expect((await next.must("GET", "/v1/issues", undefined, there.asKey)).items).toEqual([]);
    const trend = { timeframe: ALL_OF_IT, calculations: [{ operator: "max", key: "m", alias: "m" }] };
    const trends = async () => (await next.must("POST", "/v1/query/trends", trend, there.asKey)).rows;
    await expect.poll(trends, PATIENTLY).toEqual([{ m: 42 }]);
  });

  test.each(["utf8", "utf16le"])(
    "are read from %s with a byte order mark and Windows lines",
    async (encoding) => {
      const { asKey } = await newTeam(next);
      const event = { id: "c".repeat(24), timestamp: Date.now(), message: "Größe" };
      await next.must(
        "POST",
        "/v1/copies",
        Buffer.from(`\ufeff${JSON.stringify(event)}\r\n`, encoding),
        asKey,
      );
      expect(await allEvents(next, asKey)).toEqual([event]);
    },
  );

  test.each([
    [Buffer.from('{"message":"Größe"}', "latin1"), "is not UTF-8"],
    ["{", "line 1 is not a JSON object"],
    [`\n{"id":"7","timestamp":1}`, "line 2 has no id"],
    [`{"id":"${"a".repeat(24)}"}`, "line 1 has no timestamp"],
    [`{"id":"${"a".repeat(24)}","timestamp":1,"user":{}}`, "line 1 is not a JSON object of text"],
  ])("%s is refused", async (body, cause) => {
    expect(await refusal(next.call("POST", "/v1/copies", body))).toContain(`400: body: ${cause}`);
  });
});
