import { expect, test } from "vitest";
import { systemClock } from "#lib/clock";
import { nodeName, nodePlace } from "#lib/edge/place";
import { HotEntries } from "#lib/edge/proxy/hot-entries";
import { Lookups } from "#lib/edge/proxy/lookups";
import { serve } from "#lib/edge/proxy/serve";
import { Suspects } from "#lib/edge/proxy/suspects";
import { Visit } from "#lib/edge/proxy/visit";
import { newZone } from "#schemas/zone";

const freshness = { bornAt: Date.now(), lifetimeMs: 600_000 };
const head = { status: 200, statusText: "", fields: [], freshness };
const HIT = { type: "hit", leaseMs: 0, entry: { head, tags: [], body: new TextEncoder().encode("node") } };

/** Visits through a node that answers only when the origin says so. */
async function visitWith(origin) {
  const lookup = Promise.withResolvers();
  const env = { PUBLIC_NETWORK: { fetch: async () => origin(lookup.resolve) } };
  const origins = [{ url: "http://origin.invalid" }];
  const zone = { id: "z", ...newZone.parse({ name: "Z", hosts: ["a.example"], origins }) };

  // A node that was silent before is not waited for as long.
  const suspects = new Suspects();
  suspects.add(nodeName(nodePlace(zone, "local", "")), Date.now());
  const abandoned = [];
  const node = { lookup: () => lookup.promise, abandon: async (_, fill) => abandoned.push(fill) };
  const context = {
    env,
    topology: { node: () => node },
    hot: new HotEntries(),
    lookups: new Lookups(systemClock),
    suspects,
    waitUntil() {},
  };
  const url = new URL("http://a.example/");
  const { response, cache } = await serve(context, new Visit(new Request(url), url, zone, "local", false));
  return { text: await response.text(), detail: cache.detail, abandoned };
}

test("the origin answers for a silent node", async () => {
  expect(await visitWith(() => new Response("origin"))).toMatchObject({
    text: "origin",
    detail: "node-unavailable",
  });
});

test("a late hit beats a slow origin", async () => {
  expect((await visitWith((answer) => new Promise(() => answer(HIT)))).text).toBe("node");
});

test("a late hit beats an origin's error that came first", async () => {
  const failFirst = (answer) => {
    setTimeout(answer, 50, HIT);
    return new Response(null, { status: 503 });
  };
  expect((await visitWith(failFirst)).text).toBe("node");
});

test("a fill that a late miss opens is given back", async () => {
  const missFirst = (answer) => {
    answer({ type: "miss", fill: "f" });
    return new Response("origin");
  };
  expect(await visitWith(missFirst)).toMatchObject({ text: "origin", abandoned: ["f"] });
});
