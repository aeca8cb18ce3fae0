import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { systemClock as clock } from "#lib/clock";
import { Node } from "#lib/edge/node/node";
import { throughShield } from "#lib/edge/proxy/shield";
import { SHIELD_CATCH_UP_MS, SHIELD_REST_MS, SHIELD_TIMEOUT_MS } from "#schemas/limits";
import { MemoryNodeStore } from "#tests/support/memory-node";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const askFor = (url = "a/") => ({ url, address: url, fields: [], leaseMs: 0, mayFill: true, mayWait: true });
const bytes = (text) => new TextEncoder().encode(text);

function storable(tags) {
  const freshness = { bornAt: Date.now(), lifetimeMs: 600_000, staleWhileRevalidateMs: 0, staleIfErrorMs: 0 };
  return {
    head: { status: 200, statusText: "OK", fields: [], freshness, isPublic: false },
    variant: [],
    tags,
  };
}

/** A region and its shield, each of which is sent a purge only when the test says. */
function twoTiers(settings = {}) {
  const zone = {
    shards: 1,
    maxBytes: 1000,
    reserveBytes: 0,
    shield: "weur",
    origins: [{}],
    originTimeoutMs: 1000,
    ...settings,
  };
  const stores = { weur: new MemoryNodeStore(clock), oc: new MemoryNodeStore(clock) };
  const start = (store) =>
    new Node({ store, clock, newId: () => crypto.randomUUID(), enrol: async () => ({}), wake() {} });
  const nodes = { weur: start(stores.weur), oc: start(stores.oc) };
  const node = ({ region }) =>
    new Proxy(
      {},
      {
        get:
          (_, method) =>
          async (_place, ...args) =>
            nodes[region][method](...args),
      },
    );
  const context = { topology: { regions: Object.keys(nodes), node }, waitUntil() {} };
  const visit = async (region, ask = askFor()) =>
    throughShield(context, { zone, region }, ask, await nodes[region].lookup(ask));
  return {
    nodes,
    stores,
    visit,
    fill: async (region, text, url?) =>
      (await visit(region, askFor(url))).ticket.commit(storable(["t"]), bytes(text)),
    purge: (region, seq, soft = false) => {
      const purge = {
        source: "sam",
        seq,
        follows: seq - 1,
        selector: { urls: [], tags: ["t"], prefixes: [] },
        soft,
      };
      return nodes[region].deliver({ purges: [purge], released: {} });
    },
  };
}

test("a shield that lacks a purge is bypassed", async () => {
  const { visit, fill, purge } = twoTiers();
  await fill("weur", "old");
  await purge("oc", 1);
  const visiting = visit("oc");
  await vi.advanceTimersByTimeAsync(SHIELD_CATCH_UP_MS);
  expect((await visiting).answer).toMatchObject({ type: "miss", stale: undefined });
});

test("a shield that catches up in time is used", async () => {
  const { nodes, visit, fill, purge } = twoTiers();
  await fill("weur", "old");
  await purge("oc", 1);
  const visiting = visit("oc");
  await vi.advanceTimersByTimeAsync(SHIELD_CATCH_UP_MS - 1);
  await purge("weur", 1);
  await (await visiting).ticket.commit(storable(["t"]), bytes("new"));
  expect((await nodes.weur.lookup(askFor())).entry.body).toEqual(bytes("new"));
});

test("a 304 for the region's own copy does not bring it back to a shield that has purged it", async () => {
  const { nodes, visit, fill, purge } = twoTiers();
  await fill("oc", "old");
  await Promise.all([purge("oc", 1, true), purge("weur", 1, true), purge("weur", 2)]);
  const { answer, ticket } = await visit("oc");
  await ticket.commit(storable(["t"]), answer.stale.body);
  expect(await nodes.weur.lookup(askFor())).toMatchObject({ type: "miss", cause: "uri-miss" });
});

test("a 304 for the shield's copy is stopped by a purge of its former tags", async () => {
  const { visit, fill, purge } = twoTiers();
  await fill("weur", "old");
  await Promise.all([purge("oc", 1, true), purge("weur", 1, true)]);
  const { answer, ticket } = await visit("oc");
  await purge("oc", 2);
  expect(await ticket.commit(storable(["renamed"]), answer.stale.body)).toBe("purged");
});

test("a silent shield is waited for once, and tried again after a rest", async () => {
  const { nodes, visit } = twoTiers();
  const asked = vi.spyOn(nodes.weur, "lookupAfter").mockReturnValue(new Promise(() => {}));
  const visiting = visit("oc");
  await vi.advanceTimersByTimeAsync(SHIELD_TIMEOUT_MS);
  expect((await visiting).answer.type).toBe("miss");
  expect((await visit("oc", askFor("a/next"))).answer.type).toBe("miss");
  expect(asked).toHaveBeenCalledTimes(1);
  asked.mockResolvedValue(undefined);
  await vi.advanceTimersByTimeAsync(SHIELD_REST_MS);
  await visit("oc", askFor("a/later"));
  expect(asked).toHaveBeenCalledTimes(2);
});

test("only the shield keeps a reserve", async () => {
  const { stores, fill } = twoTiers({ maxBytes: 5, reserveBytes: 100 });
  for (const url of ["a/1", "a/2"]) await fill("oc", "page", url);
  expect([stores.oc.entries.usage.reserveBytes, stores.weur.entries.usage.reserveBytes]).toEqual([0, 4]);
});

test.each(["to", "from"])(
  "a purge that overtakes a body on its way %s the reserve leaves nothing",
  async (way) => {
    const { nodes, stores, fill, purge } = twoTiers({ maxBytes: 5, reserveBytes: 100 });
    for (const url of ["a/1", "a/2"]) await fill("weur", "page", url);
    if (way === "from") {
      await nodes.weur.moveBodies();
      for (let hit = 0; hit < 2; hit++) await nodes.weur.lookup(askFor("a/1"));
    }
    const { shelf } = stores.weur;
    const method = way === "to" ? "put" : "get";
    const move = shelf[method];
    const overtaken = vi
      .spyOn(shelf, method)
      .mockImplementation((...args) => purge("weur", 1).then(() => move(...args)));
    await nodes.weur.moveBodies();
    expect(overtaken).toHaveBeenCalledOnce();
    expect((await nodes.weur.lookup(askFor("a/1"))).type).toBe("miss");
    await vi.advanceTimersByTimeAsync(10_000);
    stores.weur.collectGarbage();
    expect(stores.weur.bodies.size).toBe(0);
  },
);
