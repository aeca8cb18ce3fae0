import { expect, test } from "vitest";
import { systemClock } from "#lib/clock";
import { Router } from "#lib/purge/router";
import { REGIONS } from "#schemas/regions";

test("when a detour fails too, the error is the straight way's", async () => {
  let isDetourOpen = true;
  const link = {
    deliver: () => Promise.reject(new Error("The link is cut.")),
    forward: async () => (isDetourOpen ? "report" : Promise.reject(new Error("So is this."))),
  };
  const router = new Router({ region: "weur", peers: ["enam", "oc"], peer: () => link }, systemClock);
  expect(await router.deliver("oc", {})).toBe("report");
  isDetourOpen = false;
  await expect(router.deliver("oc", {})).rejects.toThrow("The link is cut.");
});

test("relays that all fail to answer do not flood one another with detours", async () => {
  let [now, forwards] = [0, 0];
  const clock = { now: () => now, after: () => () => {} };
  const peer = (region) => ({
    deliver: () => Promise.reject(new Error("It is too busy.")),
    forward: async (...call) => ++forwards && routers.get(region).deliver(...call),
  });
  const peersOf = (region) => REGIONS.filter((other) => other !== region);
  const routers = new Map(
    REGIONS.map((region) => [region, new Router({ region, peers: peersOf(region), peer }, clock)]),
  );

  const deliverToAll = ([region, router]) => peersOf(region).map((to) => router.deliver(to, {}));
  for (; now < 120_000; now += 2000) {
    if (now === 60_000) forwards = 0;
    await Promise.allSettled([...routers].flatMap(deliverToAll));
  }
  // Detours in the second minute, for each second.
  expect(forwards / 60).toBeLessThan(20);
});
