import { describe, expect, test } from "vitest";
import { newKeySecret } from "#schemas/key-format";
import { EVENTUALLY, newTeam, refusal, withHeaders } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();
const QUERY = { timeframe: { from: "-1h", to: "now" }, view: "events" };

const tryKey = (body, as) => headland.call("POST", "/v1/keys", { name: "k", ...body }, as);
const addKey = async (body, as) => {
  const { secret, id } = await headland.must("POST", "/v1/keys", { name: "k", ...body }, as);
  return { key: secret, path: `/v1/keys/${id}` };
};
const send = (as) => headland.call("POST", "/v1/events", { message: "hi" }, as);
const addZone = (host, url, as) =>
  headland.call("POST", "/v1/zones", { name: host, hosts: [host], origins: [{ url }] }, as);

describe("keys", () => {
  test("a key is shown once, works at once in either header, and records its use", async () => {
    const made = await headland.must("POST", "/v1/keys", { name: "api", scopes: ["ingest"] });
    expect(made).toMatchObject({
      lastUsedAt: null,
      sentryDsn: headland.url.replace("//", `//${made.secret}@`).concat("/1"),
    });
    expect((await send({ key: made.secret })).status).toBe(202);
    expect((await send({ key: null, headers: { "x-api-key": made.secret } })).status).toBe(202);

    const read = () => headland.must("GET", `/v1/keys/${made.id}`);
    await expect
      .poll(read, EVENTUALLY)
      .toMatchObject({ lastUsedAt: expect.any(Number), prefix: made.secret.slice(0, 9) });
    expect(JSON.stringify([await read(), await headland.must("GET", "/v1/keys")])).not.toMatch(
      /hash|secret|hl_\w{10}/,
    );
    expect((await tryKey({ scopes: ["ingest", "read"] })).body).not.toHaveProperty("sentryDsn");
  });

  test.each(["", "nonsense", `hl_${"0".repeat(48)}`, newKeySecret()])("the key %j gets 401", async (key) => {
    expect((await send({ key })).status).toBe(401);
  });

  test("a revoked key stops: for administration at once, and for the rest when the mirror has it", async () => {
    const as = await addKey({ scopes: ["ingest", "admin"] });
    const reader = await addKey({ scopes: ["read", "ingest"] });
    expect([(await send(as)).status, (await send(reader)).status]).toEqual([202, 202]);

    await headland.must("DELETE", as.path);
    expect((await tryKey({ scopes: ["ingest"] }, as)).status).toBe(401);
    await expect.poll(async () => (await send(as)).status, EVENTUALLY).toBe(401);

    await headland.must("PATCH", reader.path, { scopes: ["read"] });
    await expect.poll(async () => (await send(reader)).status, EVENTUALLY).toBe(403);
  });

  test("a key in steady use is read from memory, and the report says so by tier", async () => {
    const as = await addKey({ scopes: ["ingest"] });
    const report = () => headland.must("GET", "/v1/config-reads");
    const before = await report();
    for (let n = 0; n < 50; n++) await send(as);
    const after = await report();

    const gain = (worker, kind, tier) =>
      after[worker][kind].tiers[tier].reads - before[worker][kind].tiers[tier].reads;
    expect(gain("gateway", "keys", "memory") + gain("gateway", "keys", "kv")).toBe(50);
    expect(gain("gateway", "keys", "memory")).toBeGreaterThan(40);
    expect(gain("processor", "environments", "memory")).toBeGreaterThan(40);
    expect(after.gateway.keys.tiers.kv.meanMs).toBeGreaterThan(0);
  });

  test("a key expires", async () => {
    const as = await addKey({ scopes: ["ingest"], expiresAt: "+1s" });
    await expect.poll(() => refusal(send(as)), EVENTUALLY).toMatch(/^401: The key expired at 20/);
  });

  test("no key can make a stronger one, or strengthen itself", async () => {
    const as = await addKey({ scopes: ["admin", "read"], expiresAt: "+2d", rateLimit: 1000 });
    const weaker = { scopes: ["read"], expiresAt: "+1d", rateLimit: 100 };
    expect((await tryKey(weaker, as)).status).toBe(201);

    for (const stronger of [
      { scopes: ["read", "purge"] },
      { expiresAt: "+3d" },
      { expiresAt: null },
      { rateLimit: 50_000 },
    ]) {
      const named = new RegExp(`^403: ${Object.keys(stronger)}: `);
      expect(await refusal(tryKey({ ...weaker, ...stronger }, as))).toMatch(named);
      expect(await refusal(headland.call("PATCH", as.path, stronger, as))).toMatch(named);
    }
  });

  test("a key for a zone reaches that zone alone", async () => {
    const [ours, other] = [
      (await addZone("ours.test", "https://o.example")).body,
      (await addZone("other.test", "https://o.example")).body,
    ];
    const as = await addKey({ scopes: ["purge", "read", "admin"], zone: ours.id });

    expect((await headland.call("GET", `/v1/zones/${ours.id}`, undefined, as)).status).toBe(200);
    expect((await headland.call("GET", `/v1/zones/${other.id}`, undefined, as)).status).toBe(403);
    expect(
      (await headland.call("POST", `/v1/zones/${other.id}/purges`, { everything: true }, as)).status,
    ).toBe(403);
    expect((await headland.call("POST", "/v1/query", QUERY, as)).status).toBe(403);
    expect((await tryKey({ scopes: ["purge"] }, as)).status).toBe(403);
  });

  test("a key for a page works from its origins alone, with CORS on ingest alone", async () => {
    const as = await addKey({ scopes: ["ingest"], origins: ["https://shop.example"] });
    const sent = await send(withHeaders(as, { origin: "https://shop.example" }));
    expect([sent.status, sent.headers.get("access-control-allow-origin")]).toEqual([202, "*"]);
    expect((await send(withHeaders(as, { origin: "https://shop.example.evil.test" }))).status).toBe(403);
    expect((await send(as)).status).toBe(403);

    const headers = { origin: "https://shop.example", "access-control-request-headers": "x-api-key" };
    const allowed = async (path) =>
      (await headland.call("OPTIONS", path, undefined, { key: null, headers })).headers.get(
        "access-control-allow-headers",
      );
    expect([await allowed("/v1/events"), await allowed("/v1/query"), await allowed("/v1/keys")]).toEqual([
      "x-api-key",
      null,
      null,
    ]);
  });

  test("a key over its rate gets 429 and Retry-After, in its sender's own form, and no other key does", async () => {
    const [slow, usual] = [
      await addKey({ scopes: ["ingest"], rateLimit: 10 }),
      await addKey({ scopes: ["ingest"] }),
    ];
    const otlp = (as) => headland.call("POST", "/v1/logs", { resourceLogs: [] }, as);
    const firstRefusal = async (call) => {
      for (let n = 0; n < 1000; n++) {
        const reply = await call();
        if (reply.status >= 400) return [reply.status, reply.headers.get("retry-after"), reply.body];
      }
    };
    expect(await firstRefusal(() => otlp(slow))).toMatchObject([
      429,
      "10",
      { message: expect.stringContaining("10 requests a second") },
    ]);
    expect(await firstRefusal(() => send(slow))).toMatchObject([
      429,
      "10",
      { detail: expect.stringContaining("10 requests a second") },
    ]);
    expect((await otlp(usual)).status).toBe(200);
  });

  test.each([
    [{}, /^400: scopes: is required/],
    [{ scopes: [] }, /^400: scopes/],
    [{ scopes: ["root"] }, /^400: scopes\[0\]: .*"ingest"/],
    [{ scopes: ["read"], scope: "x" }, /^400: body: Unrecognized key: "scope"/],
    [{ scopes: ["read"], expiresAt: "-1d" }, /^400: expiresAt: must be in the future/],
    [{ scopes: ["read"], expiresAt: "soon" }, /^400: expiresAt: expected/],
    [{ scopes: ["purge"], zone: "nope" }, /^400: zone: there is no zone/],
    [{ scopes: ["read"], origins: ["https://a.example"] }, /^400: origins: .*only the ingest scope/],
    [{ scopes: ["ingest"], origins: ["https://a.example/"] }, /^400: origins\[0\]: expected an origin/],
    [{ scopes: ["ingest"], origins: ["a.example"] }, /^400: origins\[0\]: expected an origin/],
  ])("%j is refused with its cause", async (body, expected) => {
    expect(await refusal(tryKey(body))).toMatch(expected);
  });
});

describe("resources", () => {
  test.each([
    ["", /^400: body: is empty/],
    ["{", /^400: body: is not JSON/],
    ["[]", /^400: body: .*expected object/],
    [new Uint8Array([0xff, 0xfe]), /^400: body: is not UTF-8/],
    ["[".repeat(100) + "]".repeat(100), /^400: body: is nested/],
    [
      JSON.stringify({ name: "a", query: { filters: [{ key: "a", operation: "regex", value: "(" }] } }),
      /^400: /,
    ],
    [{ name: "a", query: { view: "metrics" } }, /^400: query.calculations: /],
    [
      { name: "a", query: { view: "trends", calculations: [{ operator: "p99", key: "heap" }] } },
      /^400: query.calculations\[0\].operator: /,
    ],
    [
      { name: "a", query: { view: "metrics", search: "(", calculations: [{ operator: "rate", key: "a" }] } },
      /^400: search: /,
    ],
  ])("the body %#", async (body, expected) => {
    expect(await refusal(headland.call("POST", "/v1/queries", body))).toMatch(expected);
  });

  test("a list pages in order, whatever is deleted meanwhile", async () => {
    const { asKey } = await newTeam(headland);
    for (const name of "abcde") await headland.must("POST", "/v1/queries", { name, query: QUERY }, asKey);
    const page = (search) => headland.call("GET", `/v1/queries?${search}`, undefined, asKey);

    const first = (await page("limit=2")).body;
    await headland.must("DELETE", `/v1/queries/${first.items[1].id}`, undefined, asKey);
    const rest = (await page(`limit=3&cursor=${first.cursor}`)).body;
    expect([[...first.items, ...rest.items].map(({ name }) => name).join(""), rest.cursor]).toEqual([
      "abcde",
      null,
    ]);
    expect(await refusal(page("limit=1001"))).toMatch(/^400: limit/);
    expect(await refusal(page("cursor=x"))).toMatch(/^400: cursor/);
  });

  test("a PATCH keeps what it does not name", async () => {
    const made = await headland.must("POST", "/v1/environments", {
      name: "staging",
      retentionDays: 7,
      shards: 2,
    });
    const patch = (body) => headland.call("PATCH", `/v1/environments/${made.id}`, body);
    expect((await patch({ name: "preview" })).body).toMatchObject({
      name: "preview",
      retentionDays: 7,
      shards: 2,
    });
    expect(await refusal(patch({ shards: 1 }))).toMatch(/^400: shards: .*only be raised/);
    expect(await refusal(patch({ name: "production" }))).toMatch(/^409: name/);
    expect((await headland.call("DELETE", "/v1/environments/production")).status).toBe(409);
  });

  test("a host belongs to one zone in the whole install", async () => {
    const { asKey, id } = await newTeam(headland);
    expect((await addZone("taken.test", "https://o.example", asKey)).status).toBe(201);
    expect(await refusal(addZone("TAKEN.test", "https://o.example"))).toBe(
      "409: hosts: taken.test belongs to another zone",
    );
    expect(await refusal(headland.call("DELETE", `/v1/workspaces/${id}`))).toMatch(
      /^409: .*Delete its zones first/,
    );
  });

  test("only the install's owner can set a private address", async () => {
    const team = await newTeam(headland);
    const local = `${headland.url}/`;
    const addChannel = (as) =>
      headland.call("POST", "/v1/channels", { name: "c", type: "webhook", url: local, events: [] }, as);
    expect(await refusal(addZone("private.test", headland.url, team.asKey))).toMatch(
      /^403: origins\[0\].url: .*private/,
    );
    expect(await refusal(addChannel(team.asKey))).toMatch(/^403: url: .*private/);

    const zone = (await addZone("private.test", headland.url, team.asOwner)).body;
    const channel = (await addChannel(team.asOwner)).body;
    const patch = async (path, body) => (await headland.call("PATCH", path, body, team.asKey)).status;
    expect(await patch(`/v1/zones/${zone.id}`, { name: "renamed" })).toBe(200);
    expect(await patch(`/v1/zones/${zone.id}`, { origins: [{ url: headland.edgeUrl }] })).toBe(403);
    expect(await patch(`/v1/channels/${channel.id}`, { url: `${local}other` })).toBe(403);
  });
});
