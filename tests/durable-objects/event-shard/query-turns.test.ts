import { expect, test, vi } from "vitest";
import { QueryTurns } from "#durable-objects/event-shard/query-turns";
import { PartsSnapshot } from "#lib/blocks/snapshot";
import { sleep } from "#lib/deadline";
import { MAX_RUNNING_QUERIES, MAX_SHARD_QUERIES, WAITING_QUERIES } from "#schemas/limits";
import { eventsOf, TestStore, travel, useRealShards } from "#tests/support/shards";

useRealShards();

/** Starts a query on each of some shards, none of which ends until `finish`. */
function stall(shards) {
  const { promise, resolve } = Promise.withResolvers();
  const begun = [];
  const queries = shards.map((shard, index) =>
    shard.run(() => {
      begun.push(index);
      return promise;
    }),
  );
  const finish = () => {
    resolve();
    return Promise.all(queries);
  };
  return { begun, finish };
}

const shardOf = (workspace, name = crypto.randomUUID()) => new QueryTurns(workspace, name);

const REFUSED = { document: { status: 429, retryAfter: 5 } };

test("a shard's queries run in the order that they came, and one too many is refused", async () => {
  const shard = shardOf("noisy");
  const running = stall(Array(MAX_SHARD_QUERIES).fill(shard));
  await expect.poll(() => running.begun).toHaveLength(MAX_SHARD_QUERIES);
  const waiting = stall(Array(WAITING_QUERIES.count).fill(shard));
  await expect(shard.run(async () => {})).rejects.toMatchObject(REFUSED);
  expect(waiting.begun).toEqual([]);

  await Promise.all([running.finish(), waiting.finish()]);
  expect(waiting.begun).toEqual([...Array(WAITING_QUERIES.count).keys()]);
  expect(await shard.run(async () => "answer")).toBe("answer");
});

test("none joins a line that has long stood still", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const shard = shardOf("noisy");
  const { finish } = stall(Array(MAX_SHARD_QUERIES + 1).fill(shard));
  vi.setSystemTime(Date.now() + WAITING_QUERIES.ms);
  await expect(shard.run(async () => {})).rejects.toMatchObject(REFUSED);
  await finish();
});

test("a query of many shards leaves room for another workspace, and keeps to the isolate's limit", async () => {
  const noisy = stall(Array.from({ length: 2 * MAX_RUNNING_QUERIES }, () => shardOf("noisy")));
  expect(await shardOf("quiet").run(async () => "answer")).toBe("answer");
  const others = stall(Array.from({ length: MAX_RUNNING_QUERIES }, (_, n) => shardOf(`other ${n}`)));
  await sleep(0);
  expect(noisy.begun.length + others.begun.length).toBe(MAX_RUNNING_QUERIES);
  await Promise.all([noisy.finish(), others.finish()]);
});

test("a shard that was reset in the middle of its queries has their places again at once", async () => {
  const lives = [];
  for (let life = 0; life < 3; life++) {
    lives.push(stall(Array(MAX_SHARD_QUERIES).fill(shardOf("unlucky", "the same"))));
    await expect.poll(() => lives[life].begun).toHaveLength(MAX_SHARD_QUERIES);
  }
  await Promise.all(lives.map(({ finish }) => finish()));
});

test("a scan gives way after one slow block, and after many whatever the clock says", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const snapshot = new PartsSnapshot([], "origin", undefined);
  const blocksUntilOthersRun = async (msABlock) => {
    let [blocks, haveRun] = [0, false];
    sleep(0).then(() => {
      haveRun = true;
    });
    for (; !haveRun && blocks < 100; blocks++) {
      vi.setSystemTime(Date.now() + msABlock);
      await snapshot.pause();
    }
    return blocks;
  };
  expect([await blocksUntilOthersRun(50), await blocksUntilOthersRun(0)]).toEqual([1, 16]);
});

test("a slow regular expression gives way within one block", async () => {
  const store = new TestStore();
  await store.append(eventsOf(100, (n) => ({ message: `${n} ${"x".repeat(100)}` })));
  const timers = vi.spyOn(globalThis, "setTimeout");
  const pausesFor = async (value) => {
    timers.mockClear();
    expect(await store.count({ filters: [{ key: "message", operation: "regex", value }] })).toBe(1);
    return timers.mock.calls.filter(([, ms]) => ms === 0).length;
  };
  travel(0);
  expect([await pausesFor("^7 "), await pausesFor("^7 |y{1000}")]).toEqual([0, 2]);
});
