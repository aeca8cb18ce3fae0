import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { caches } from "#durable-objects/event-shard/isolate";
import { sleep } from "#lib/deadline";
import { FOLLOWERS, PROBES } from "#lib/followers/all";
import { listDeletions } from "#lib/stores/upkeep";
import {
  MAX_COLUMNS,
  MAX_FOLLOW_TRIES,
  MAX_STRETCH_BYTES,
  MAX_STRETCH_EVENTS,
  MAX_UNFOLLOWED_BYTES,
} from "#schemas/limits";
import { DAY, MINUTE } from "#schemas/time";
import { useFreshStorage } from "#tests/support/fresh-storage";
import { eventsOf, TestStore, travel, useRealShards } from "#tests/support/shards";

useFreshStorage();
useRealShards();

const EVENTUALLY = { timeout: 20_000, interval: 20 };

/** Takes a follower's place for one store, and notes each stretch before `react` has its say. */
function follow(store, name, react = async (_stretch) => {}) {
  const seen = [];
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(FOLLOWERS, name).mockImplementation(async (stretch) => {
    const { tenant, from, to, events } = stretch;
    if (tenant.environment !== store.environment.id) return;
    seen.push({ from, to, ns: [...((await events.read("n")).number?.numbers ?? [])] });
    await react(stretch);
  });
  return seen;
}

/** A follower that fails until it is mended. */
function broken(store, name) {
  const follower = { isMended: false, seen: [] };
  const answer = async () => {
    if (!follower.isMended) throw new Error("It is down");
  };
  follower.seen = follow(store, name, answer);
  vi.spyOn(PROBES, name).mockImplementation(answer);
  return follower;
}

const statusOf = async (store, name) => (await store.usage()).followers.find((each) => each.name === name);

/** Runs the alarm as if a follower had rested long enough. The runtime's own alarms keep to the real time. */
async function retry(store) {
  travel(MINUTE);
  await store.alarm();
  vi.useRealTimers();
  await store.alarm();
}

test("a stretch has the events of its rows, whatever fields each has", async () => {
  const store = new TestStore();
  const [whole, users] = [[], []];
  follow(store, "issues", async ({ events }) => {
    whole.push(...(await events.events([...Array(events.length).keys()])));
    users.push(...((await events.read("user")).text?.codes ?? Array(events.length).fill(0)));
  });
  await store.append(eventsOf(2, (n) => ({ ok: n === 0 })));
  await store.append(eventsOf(2, (n) => ({ n: n + 2, user: n === 0 ? 7 : "ann" })));
  const crowd = Object.fromEntries(Array.from({ length: MAX_COLUMNS }, (_, at) => [`key${at}`, at]));
  await store.append(eventsOf(1, () => ({ n: 4, ...crowd, user: "in the shared column" })));
  await store.followed();
  expect(whole).toEqual(await store.events());
  expect(users.map(Boolean)).toEqual([false, false, false, true, true]);
});

test("a stretch keeps its bounds through a crash, and one that was trimmed does not come again", async () => {
  const store = new TestStore();
  const seen = follow(store, "issues", () => sleep(seen.length === 1 ? MINUTE : 0));
  await store.append(eventsOf(2));
  await expect.poll(() => seen, EVENTUALLY).toHaveLength(1);
  await store.append(eventsOf(1, () => ({ n: 2 })));
  await store.crash();
  await store.alarm();
  await store.followed();
  await store.seal();
  await store.crash();
  await store.seal();
  const first = { from: 0, to: 2, ns: [0, 1] };
  expect(seen).toEqual([first, first, { from: 2, to: 3, ns: [2] }]);
  await store.alarm();
  expect(await store.alarmTime()).toBeGreaterThan(Date.now() + DAY);
});

test("a follower that is down holds up nothing else, and then catches up from the log", async () => {
  const store = new TestStore();
  const [down, well] = [broken(store, "issues"), follow(store, "releases")];
  for (const n of [0, 1]) {
    await store.append(eventsOf(1, () => ({ n, text: "x".repeat(MAX_STRETCH_BYTES / 3) })));
    expect(await store.seal()).toMatchObject({ unsealedEvents: 0 });
  }
  expect(well.flatMap(({ ns }) => ns)).toEqual([0, 1]);
  expect(await statusOf(store, "issues")).toMatchObject({ waitingEvents: 2, error: "It is down" });
  for (const n of [2, 3])
    await store.append(eventsOf(1, () => ({ n, text: "x".repeat(MAX_STRETCH_BYTES / 3) })));
  down.isMended = true;
  await retry(store);
  await store.followed();
  expect(down.seen.slice(-3).map(({ ns }) => ns)).toEqual([[0], [1, 2], [3]]);
  await store.seal();
  expect(await store.sql("SELECT sequence FROM log")).toEqual([]);
});

test("a row of very many events comes in several stretches", async () => {
  const store = new TestStore();
  const seen = follow(store, "patterns");
  await store.append(eventsOf(MAX_STRETCH_EVENTS + 2));
  await store.seal();
  expect(seen.map(({ ns }) => [ns[0], ns.length])).toEqual([
    [0, MAX_STRETCH_EVENTS],
    [MAX_STRETCH_EVENTS, 2],
  ]);
});

/** Lets a minute go by at a time, until something is so. */
async function waitMinutes(store, isSo) {
  const afterAMinute = async () => {
    travel(MINUTE);
    await store.alarm();
    return isSo();
  };
  await expect.poll(afterAMinute, { ...EVENTUALLY, interval: 1 }).toBe(true);
}

test("an outage of D1 for an hour loses nothing", async () => {
  const store = new TestStore();
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  await env.DB.exec("ALTER TABLE release_sightings RENAME TO away");
  await store.append(eventsOf(1, () => ({ service: "web", release: "1.0" })));
  await waitMinutes(store, () => logged.mock.calls.length > 60);
  await env.DB.exec("ALTER TABLE away RENAME TO release_sightings");
  expect(await statusOf(store, "releases")).toMatchObject({ waitingEvents: 1, skippedEvents: 0 });
  await waitMinutes(store, async () => (await statusOf(store, "releases")).waitingEvents === 0);
  expect(await statusOf(store, "releases")).toMatchObject({ skippedEvents: 0, error: null });
});

test.each(["issues", "patterns", "releases"])(
  "only the poisonous events are skipped for %s",
  async (name) => {
    const store = new TestStore();
    const taken = [];
    const seen = follow(store, name, async ({ sequenceAt }) => {
      const { ns } = seen.at(-1);
      if (ns.includes(3) || ns.includes(10)) throw new Error("Poison");
      taken.push(...ns.map((n, row) => [n, sequenceAt(row)]));
    });
    await store.append(eventsOf(7));
    await store.append(eventsOf(6, (n) => ({ n: n + 7 })));
    await store.seal();
    await waitMinutes(store, () => taken.length > 0);
    await store.crash();
    await waitMinutes(store, async () => (await statusOf(store, name)).waitingEvents === 0);
    expect([...new Map(taken)]).toEqual([0, 1, 2, 4, 5, 6, 7, 8, 9, 11, 12].map((n) => [n, n]));
    expect(await statusOf(store, name)).toMatchObject({
      skippedEvents: 2,
      error: `${MAX_FOLLOW_TRIES} tries failed: Poison`,
    });
  },
);

test("a backlog past its bound loses its oldest events, and that is reported", async () => {
  const store = new TestStore();
  const down = broken(store, "issues");
  for (const n of [0, 1, 2]) {
    await store.append(eventsOf(1, () => ({ n })));
    await store.seal();
  }
  await store.sql(`UPDATE log SET weight = ${MAX_UNFOLLOWED_BYTES * 0.6}`);
  await store.crash();
  down.isMended = true;
  await store.seal();
  expect(down.seen.at(-1).ns).toEqual([2]);
  expect(await statusOf(store, "issues")).toMatchObject({
    skippedEvents: 2,
    error: "It fell too far behind.",
  });
});

test("a follower that was down is not given the events that were erased meanwhile", async () => {
  const store = new TestStore();
  const down = broken(store, "issues");
  await store.append(eventsOf(4, (n) => ({ user: n % 2 })));
  await store.seal();
  const deletion = store.delete({ search: "user:1" });
  await expect.poll(() => store.count(), EVENTUALLY).toBe(2);
  expect((await listDeletions(store.shards(), { limit: 1 })).items).toMatchObject([{ status: "pending" }]);
  down.isMended = true;
  await retry(store);
  expect(await deletion).toMatchObject({ status: "complete", deleted: 2 });
  expect(down.seen.at(-1)).toEqual({ from: 0, to: 4, ns: [0, 2] });
});

test("a stretch is decoded once, though the cache has no room for it", async () => {
  const store = new TestStore();
  const kept = vi.spyOn(caches.bulk, "set").mockImplementation(() => {});
  const decodings = [];
  follow(store, "patterns", async ({ events }) => {
    const before = kept.mock.calls.length;
    const reads = Promise.all(["a", "b", "c"].map((name) => events.read(name)));
    decodings.push(kept.mock.calls.length - before);
    await reads;
  });
  await store.append(eventsOf(10, (n) => ({ a: n, b: n, c: n })));
  await expect.poll(() => decodings, EVENTUALLY).toEqual([0]);
});
