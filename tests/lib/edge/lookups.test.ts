import { expect, test } from "vitest";
import { systemClock } from "#lib/clock";
import { Lookups } from "#lib/edge/proxy/lookups";
import { MAX_LOOKUPS_A_CALL } from "#schemas/limits";

const PLACE = { workspace: "w", environment: "e", zone: "z", region: "weur", shard: 0 };

/** A node that answers each ask with itself, and notes how many each call had. */
function echoing({ clock = systemClock, failure = undefined } = {}) {
  const calls = [];
  const lookupAll = async (_, asks) => {
    calls.push(asks.length);
    if (failure) throw failure;
    return asks;
  };
  const topology = {
    node: () => ({ lookupAll, lookup: async (place, ask) => (await lookupAll(place, [ask]))[0] }),
  };
  const lookups = new Lookups(clock);
  return { calls, ask: (ask, shard = 0) => lookups.ask(topology, { ...PLACE, shard }, ask) };
}

test("lookups share calls only while their node is busy, and each gets its own answer", async () => {
  const { calls, ask } = echoing();
  const asks = Array.from({ length: MAX_LOOKUPS_A_CALL + 3 }, (_, index) => index);
  expect(await Promise.all([...asks.map((index) => ask(index)), ask("other", 1)])).toEqual([
    ...asks,
    "other",
  ]);
  await ask("later");
  expect(calls).toEqual([1, 1, MAX_LOOKUPS_A_CALL, 2, 1]);
});

test("a failed call fails all who shared it", async () => {
  const { ask } = echoing({ failure: new Error("down") });
  const outcomes = await Promise.allSettled([ask(1), ask(2), ask(3)]);
  expect(outcomes.map(({ reason }) => reason.message)).toEqual(["down", "down", "down"]);
});

test("a batch whose sender was cut short does not swallow later lookups", async () => {
  let now = 0;
  const { ask } = echoing({
    clock: { now: () => now, after: (ms, task) => now > 0 && systemClock.after(ms, task) },
  });
  ask("alone");
  ask("lost");
  now = 1000;
  expect(await ask("later")).toBe("later");
});
