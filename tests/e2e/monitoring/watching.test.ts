import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "#schemas/time";
import { headlandCommand } from "#tests/support/command";
import { loopbackServer } from "#tests/support/loopback-server";
import { Site } from "#tests/support/site";
import { EVENTUALLY, newMember, newTeam, refusal } from "#tests/support/teams";
import { IN_SYSTEM, useRiggedHeadland } from "./rig/index.ts";

const { headland, setFaults, now, jump, pass, pendingAlarms } = useRiggedHeadland("watching");

const make = (path, body?, as?) => headland.must("POST", `/v1/${path}`, body, as);
const eventually = (read) => expect.poll(read, EVENTUALLY);
const details = () => headland.must("GET", "/healthz/details");
const threshold = { type: "threshold", operation: "gt", value: 0 };

/** Makes one of Headland's own events. */
const refuse = (as?) =>
  headland.call("POST", "/v1/logs", "{", { ...as, headers: { "content-type": "application/json" } });

/** The problems of each part that has some. */
async function problems() {
  const unhealthy = Object.entries((await details()).parts).filter(([, { healthy }]) => !healthy);
  return Object.fromEntries(unhealthy.map(([name, part]) => [name, part.problems.join(" ")]));
}

/** Headland's own events. The clock is put forward first, which spares the wait between two pages. */
async function own(search: string) {
  await jump(5 * SECOND);
  const query = { view: "events", search, timeframe: { from: "-1d", to: "+1m" } };
  return (await make("query", query, IN_SYSTEM)).events;
}

const total = (events) => events.reduce((sum, { count }) => sum + count, 0);

/** A new workspace, and a way to read what the system dataset says of it. */
async function watchedTeam() {
  const team = await newTeam(headland);
  const search = (more) => `tenant.workspace:${team.id} ${more}`;
  return { ...team, own: (more = "") => own(search(more)) };
}

describe("the detailed health check", () => {
  test("has every part, and their backlogs", async () => {
    await make("events", [{ message: "one" }, { message: "two" }]);
    const { status, parts } = await details();
    expect([status, Object.keys(parts).toSorted().join(" ")]).toEqual([
      "ok",
      "alerting d1 disk edge followers ingest journal kv queues r2",
    ]);
    expect(parts.ingest).toMatchObject({ healthy: true, problems: [], figures: { unsealedEvents: 2 } });
    expect(parts.disk.figures.freeBytes).toBeLessThan(parts.disk.figures.totalBytes);
  });

  test.each([
    ["KV", ["kv"]],
    ["R2", ["r2", "edge"]],
    ["D1", ["d1", "queues", "ingest", "followers", "alerting", "edge"]],
    ["EventShard", ["ingest", "followers"]],
    ["Outbox", ["queues"]],
    ["Journal", ["journal"]],
    ["Introspection", ["d1", "kv", "r2", "queues", "ingest", "followers", "alerting", "journal", "edge"]],
  ])("with %s down, blames %j", async (target, blamed) => {
    await setFaults({ [target]: "fail" });
    const found = await problems();
    expect(Object.keys(found)).toEqual(blamed);
    expect(found[blamed[0]]).toContain("did not answer (connection lost).");
  });

  test("answers while the stores stall, and the simple form does not notice", async () => {
    await setFaults({ D1: "stall", KV: "stall", R2: "stall" });
    expect(await headland.must("GET", "/healthz", undefined, { key: null })).toEqual({ status: "ok" });
    expect(await problems()).toMatchObject({
      d1: "D1 did not answer (timeout).",
      kv: "KV did not answer (timeout).",
    });
  });

  test("is what doctor shows, even when D1 is down", async () => {
    await setFaults({ D1: "fail" });
    const { code, stdout } = await headlandCommand(headland, ["doctor"]);
    expect([code, stdout]).toEqual([5, expect.stringMatching(/^failed +health +d1: D1 did not answer/m)]);
  });
});

describe("work that falls behind is noted, and is unhealthy until it has caught up", () => {
  test("a log that cannot be sealed, and a follower that is down", async () => {
    const team = await watchedTeam();
    await setFaults({ "R2.put": "fail", PatternMiner: "fail" });
    await make("events", { message: "private-text" }, team.asKey);
    await jump(2 * MINUTE);
    await eventually(problems).toMatchObject({
      ingest: expect.stringMatching(`Shard 0 of ${team.id}/\\w+ cannot seal its log to R2`),
      followers: expect.stringContaining("cannot feed patterns"),
    });
    const messages = async () => [...new Set((await team.own()).map(({ message }) => message))].toSorted();
    await eventually(messages).toEqual([
      "A follower could not take some events in.",
      "A follower is behind.",
      "A shard could not seal its log.",
      "A shard is late to seal its log.",
    ]);
    const [lag] = await team.own("type:lag operation:patterns");
    expect(lag.lagMs).toBeGreaterThanOrEqual(2 * MINUTE);
    await setFaults({});
    await jump(5 * MINUTE);
    await eventually(problems).toEqual({});
  });

  test("messages that reach no queue", async () => {
    await setFaults({ queues: "fail" });
    await make("queries", { name: "q", query: {} });
    await pass(3 * MINUTE);
    expect(await problems()).toEqual({
      queues: expect.stringMatching(/^The oldest message is \d+ s overdue/),
    });
    await eventually(() => own("part:queues type:lag")).not.toEqual([]);
    await setFaults({});
    await jump(2 * MINUTE);
    await eventually(problems).toEqual({});
  });

  test("an alert that is evaluated late", async () => {
    const team = await watchedTeam();
    const { id } = await make("alerts", { name: "a", query: {}, condition: threshold }, team.asOwner);
    await pass(SECOND);
    await setFaults({ "AlertMonitor.alarm": "stall" });
    await jump(4 * MINUTE);
    expect(await problems()).toMatchObject({ alerting: expect.stringMatching(`alert ${id} .* overdue`) });
    await setFaults({});
    await eventually(() => team.own("type:lag")).toMatchObject([{ message: "An alert was evaluated late." }]);
    await headland.must("DELETE", `/v1/alerts/${id}`, undefined, team.asOwner);
  });

  test("an alert, the outbox and the mirror that lost their alarms are set going by it", async () => {
    const team = await watchedTeam();
    const { id } = await make("alerts", { name: "a", query: {}, condition: threshold }, team.asOwner);
    const status = () => headland.must("GET", `/v1/alerts/${id}/status`, undefined, team.asOwner);
    await eventually(() => pass(SECOND).then(status)).toMatchObject({ evaluatedAt: expect.any(Number) });
    const figures = async (part) => (await details()).parts[part].figures;
    const lose = async (className, change) => {
      await setFaults({ [`${className}.alarm`]: "skip" });
      await change();
      await pass(4 * MINUTE);
      await setFaults({});
      expect((await pendingAlarms()).map((alarm) => alarm.className)).not.toContain(className);
    };
    const addKey = () => make("keys", { name: "k", scopes: ["read"] }, team.asOwner);

    await lose("AlertMonitor", () => {});
    const lostAt = await now();
    expect(await problems()).toHaveProperty("alerting");
    await eventually(async () => (await status()).nextAt).toBeGreaterThan(lostAt);
    await headland.must("DELETE", `/v1/alerts/${id}`, undefined, team.asOwner);

    await lose("Outbox", addKey);
    expect(await problems()).toHaveProperty("queues");
    await eventually(() => figures("queues")).toMatchObject({ owedMessages: 0 });

    await lose("ConfigMirror", async () => {
      await addKey();
      await eventually(() => figures("queues")).toMatchObject({ owedMessages: 0 });
    });
    await eventually(() => figures("kv")).toMatchObject({ staleWorkspaces: 0 });
  });

  test("a purge that a node does not confirm", async () => {
    const site = await Site.open(headland, (_, response) =>
      response.writeHead(200, { "cache-control": "max-age=9999999" }).end(),
    );
    onTestFinished(() => site.close());
    await eventually(async () => (await site.visit()).cache).toBe("hit");
    await setFaults({ "CacheNode.deliver": "fail" });
    const { traceId } = await site.purge({ everything: true }, "?wait=false");
    await jump(3 * MINUTE);
    expect((await details()).parts.edge).toMatchObject({ healthy: false, figures: { unconfirmedPurges: 1 } });
    await eventually(() => own("part:purges type:lag")).not.toEqual([]);
    await setFaults({});
    await jump(MINUTE);
    await eventually(problems).toEqual({});
    // Its trace would otherwise be among a later test's lost events.
    await eventually(() => headland.call("GET", `/v1/traces/${traceId}`)).toMatchObject({ status: 200 });
  });
});

describe("the system dataset", () => {
  test("sums a storm of failures into a few events that quote nothing, and charges no tenant", async () => {
    const team = await watchedTeam();
    const { environment } = await headland.must("GET", "/v1/session", undefined, team.asKey);
    await headland.must("PATCH", `/v1/environments/${environment.id}`, { dailyQuota: 1000 }, team.asOwner);
    await setFaults({ "Ingest.append": "fail" });
    const send = () => headland.call("POST", "/v1/events", { message: "private-text" }, team.asKey);
    await Promise.all(Array.from({ length: 40 }, send));
    await eventually(async () => total(await team.own("type:drop status:503"))).toBe(40);
    const faults = await team.own("level:error");
    expect([total(faults), faults.length < 10]).toEqual([40, true]);
    expect(faults[0]).toMatchObject({ dataset: "headland", service: "gateway", cause: "connection lost" });
    expect(JSON.stringify(await own(""))).not.toContain("private-text");
    expect(headland.output).toContain("private-text");
    expect(await headland.must("GET", "/v1/usage", undefined, team.asKey)).toMatchObject({ events: 0 });
    expect(await headland.must("GET", "/v1/storage", undefined, team.asKey)).toMatchObject({ events: 0 });
  });

  test("has no error for a stranger who hangs up in the middle of a body", async () => {
    const errors = async () => total(await own('level:error operation:"POST /v1/session"'));
    const upload = request(`${headland.url}/v1/session`, {
      method: "POST",
      headers: { "content-length": 9 },
    });
    const ended = once(upload, "error");
    await new Promise((written) => upload.write("{", written));
    const team = await watchedTeam();
    upload.destroy();
    await ended;
    await refuse(team.asKey);
    await eventually(() => team.own()).not.toEqual([]);
    expect(await errors()).toBe(0);
  });

  test("counts the edge's lost events, and dead letters", async () => {
    const site = await Site.open(headland, (_, response) => response.end());
    onTestFinished(() => site.close());
    const receiver = await loopbackServer(() => [410]);
    await make("channels", { name: "c", type: "webhook", url: receiver.url, events: ["query.created"] });
    await make("queries", { name: "q", query: {} });
    await setFaults({ "Ingest.append": "fail" });
    for (const path of ["/1", "/2", "/3"]) await site.visit(path);
    await eventually(async () => total(await own("type:drop part:cache"))).toBe(3);
    await eventually(() => own("type:drop part:queues")).toMatchObject([{ operation: "webhook", count: 1 }]);
  });

  test("tries again what seems not to be stored, and counts it once", async () => {
    const team = await watchedTeam();
    await setFaults({ "EventShard.append": "lose reply" });
    await refuse(team.asKey);
    await eventually(() => jump(5 * SECOND).then(problems)).toHaveProperty("journal");
    await pass(15 * SECOND);
    await setFaults({});
    await eventually(() => jump(5 * SECOND).then(problems)).toEqual({});
    await eventually(team.own).toMatchObject([{ status: 400, operation: "logs", count: 1 }]);
  });

  test("gives up after an hour, rests, and later tells of the loss", async () => {
    await setFaults({ "EventShard.append": "fail" });
    await refuse();
    await eventually(() => jump(5 * SECOND).then(problems)).toHaveProperty("journal");
    await jump(HOUR);
    expect((await pendingAlarms()).map(({ className }) => className)).not.toContain("Journal");
    expect((await details()).parts.journal.figures).toEqual({ waitingEntries: 0, lostEntries: 1 });
    await setFaults({});
    await refuse();
    await eventually(() => own("part:journal")).toMatchObject([{ type: "drop", count: 1 }]);
  });

  test("has a ready-made alert, and neither that nor its own storage can feed it", async () => {
    const receiver = await loopbackServer(() => [410]);
    const hook = { name: "c", type: "webhook", url: receiver.url, events: [] };
    const channel = await make("channels", hook, IN_SYSTEM);
    const { items } = await headland.must("GET", "/v1/alert-templates", undefined, IN_SYSTEM);
    await jump(10 * MINUTE);
    const alert = await make("alerts", { ...items[0].alert, channels: [channel.id] }, IN_SYSTEM);

    // One failure of a tenant's. Then all that follows from its event fails too: followers, sealing and the webhook.
    await setFaults({
      "Ingest.append": "fail",
      IssueRegistry: "fail",
      PatternMiner: "fail",
      "R2.put": "fail",
    });
    const since = await now();
    const messages = async (search = "") =>
      (await own(search)).flatMap(({ timestamp, message }) => (timestamp < since ? [] : message)).toSorted();
    const first = ["A request could not be finished.", "Requests to store events were refused."];
    await headland.call("POST", "/v1/events", { message: "m" });
    await eventually(() => messages("service:gateway")).toEqual(first);
    await eventually(() => jump(MINUTE).then(() => receiver.requests[0]?.body)).toContain(
      "Headland is in trouble",
    );
    await eventually(problems).toMatchObject({
      ingest: expect.stringContaining("system/system cannot seal"),
    });
    const letters = () => headland.must("GET", "/v1/dead-letters", undefined, IN_SYSTEM);
    await eventually(async () => (await jump(MINUTE).then(letters)).items.length).toBeGreaterThan(0);

    // An isolate sends its notes in order, so any that those failures had made would be here before this one.
    const team = await watchedTeam();
    await setFaults({ "ConfigMirror.refresh": "fail" });
    await make("keys", { name: "k", scopes: ["read"] }, team.asOwner);
    await eventually(() => team.own("service:processor")).not.toEqual([]);
    // The team's messages may look late, since the clock leaps.
    expect(await messages(`-tenant.workspace:${team.id} -message:"Messages are late."`)).toEqual(first);
    await headland.must("DELETE", `/v1/alerts/${alert.id}`, undefined, IN_SYSTEM);
    await setFaults({});
    await jump(10 * MINUTE);
    await eventually(problems).toEqual({});
  });

  test("takes nothing from a sender, cannot be deleted, and is hidden from other workspaces", async () => {
    const forged = { dataset: "headland", message: "forged" };
    const { secret } = await make("keys", { name: "k", scopes: ["ingest"] }, IN_SYSTEM);
    const zone = { name: "z", hosts: ["own.test"], origins: [{ url: headland.url }] };
    const copy = JSON.stringify({ ...forged, id: "0".repeat(24), timestamp: Date.now() });
    for (const [path, body, as] of [
      ["events", forged, IN_SYSTEM],
      ["events", forged, { key: secret }],
      ["copies", copy, IN_SYSTEM],
      ["zones", zone, IN_SYSTEM],
    ]) {
      expect(await refusal(headland.call("POST", `/v1/${path}`, body, as))).toMatch(
        /^403: The system workspace/,
      );
    }
    await make("events", forged);
    expect(await own("forged")).toEqual([]);
    expect((await headland.call("DELETE", "/v1/workspaces/system")).status).toBe(409);
    const { headers } = await newMember(headland, {}, "admin@team.test", "owner");
    const asMember = { key: null, headers: { ...headers, ...IN_SYSTEM.headers } };
    expect((await headland.call("POST", "/v1/query", {}, asMember)).status).toBe(404);
  });
});

describe("the heartbeat", () => {
  const status = () => headland.must("GET", "/v1/heartbeat");

  async function beating(answer?) {
    await eventually(problems).toEqual({});
    const receiver = await loopbackServer(answer);
    onTestFinished(() => headland.must("DELETE", "/v1/heartbeat"));
    await make("heartbeat", { url: `${receiver.url}/ping/secret-path`, every: "1h" });
    await eventually(async () => (await status()).last).not.toBeNull();
    return receiver;
  }

  /** Brings the next beat about, and gives how it went. */
  async function nextBeat() {
    // The last beat's event is sealed first, or it would look an hour late.
    await jump(2 * MINUTE).then(pendingAlarms);
    await jump(HOUR);
    await pendingAlarms();
    return (await status()).last;
  }

  test("is withheld for as long as ingest or alerting is not healthy, and for nothing less", async () => {
    const { url, requests } = await beating();
    expect(await status()).toMatchObject({ url: `${url}/…`, every: "1h", last: { outcome: "sent" } });
    const { id } = await make("alerts", { name: "a", query: {}, condition: threshold, every: "1d" });
    for (const [target, reason] of [
      ["EventShard.append", "Ingest, given an event to store, did not answer"],
      ["AlertMonitor", "The monitor of alert"],
      ["Outbox", "The outbox did not answer"],
      ["D1", "D1 did not answer"],
    ]) {
      await setFaults({ [target]: "fail" });
      expect(await nextBeat()).toMatchObject({
        outcome: "withheld",
        reason: expect.stringContaining(reason),
      });
    }
    expect(requests.map(({ url }) => url)).toEqual(["/ping/secret-path"]);
    await setFaults({ KV: "fail" });
    await headland.must("DELETE", `/v1/alerts/${id}`);
    await eventually(nextBeat).toMatchObject({ outcome: "sent", reason: null });
    const [report] = await own("type:health");
    expect(report).toMatchObject({
      message: expect.stringMatching(/^Not healthy: kv/),
      "disk.freeBytes": expect.any(Number),
    });
  });

  test("goes on by itself after an outage that cost it its alarm", async () => {
    const { requests } = await beating();
    const alarmsAfter = async (ms) => (await jump(ms).then(pendingAlarms)).map(({ className }) => className);
    await setFaults({ "Heartbeat.alarm": "skip" });
    await eventually(() => alarmsAfter(HOUR)).not.toContain("Heartbeat");
    await setFaults({});
    await refuse();
    await eventually(() => alarmsAfter(5 * SECOND)).toContain("Heartbeat");
    await eventually(() => jump(HOUR).then(() => requests.length)).toBeGreaterThan(1);
  });

  test("says when its address refuses, without repeating it", async () => {
    await beating(() => [302, "", { location: "/sign-in" }]);
    expect((await status()).last).toMatchObject({ outcome: "failed", reason: "The address answered 302." });
    await eventually(() => own("part:heartbeat type:error")).toHaveLength(1);
    expect(JSON.stringify(await own("")) + headland.output).not.toContain("secret-path");
  });

  test.each([
    [{ url: "ftp://pings.example" }, "400: url: expected an http or https address"],
    [{ url: "https://pings.example", every: "10ms" }, "400: every: must be from 1s to 1d"],
    [
      { url: "https://pings.example", every: "soon" },
      "400: every: expected a span such as 30s, 5m, 2h or 7d",
    ],
  ])("refuses %j", async (body, expected) => {
    expect(await refusal(headland.call("POST", "/v1/heartbeat", body))).toBe(expected);
  });
});
