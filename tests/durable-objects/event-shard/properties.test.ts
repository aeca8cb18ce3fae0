import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { caches } from "#durable-objects/event-shard/isolate";
import { MAX_COLUMNS } from "#schemas/limits";
import { DAY } from "#schemas/time";
import { matches } from "#tests/support/naive-query";
import {
  arbitraryCalculations,
  arbitraryFilter,
  arbitraryListing,
  expectSameCalculations,
  expectSameEvents,
  SPREAD_MS,
  seededEvents,
} from "#tests/support/query-arbitraries";
import { TestStore } from "#tests/support/shards";

/** The events fall on both sides of a midnight. */
const START = (Math.floor(Date.now() / DAY) - 2) * DAY - SPREAD_MS / 2;

/** Every fifth batch has so many fields that the ones which the queries ask about go to the shared column. */
const filler = Object.fromEntries(Array.from({ length: MAX_COLUMNS }, (_, key) => [`wide.${key}`, key]));
const plain = seededEvents(3, 400, START).map((event, n) => ({ ...event, n }));
const crowded = plain.map((event) => (event.n % 100 < 20 ? { ...filler, ...event } : event));

describe.each([
  ["rows of the log", plain, { sealEvery: Number.POSITIVE_INFINITY, shards: 1 }],
  ["sealed and compacted segments", plain, { sealEvery: 2, shards: 1 }],
  ["all of those and rare fields, on shards that grew in number", crowded, { sealEvery: 3, shards: 3 }],
])("over %s", (_, sent, { sealEvery, shards }) => {
  const store = new TestStore();
  const runs = { seed: shards + sent.length, numRuns: 60 };
  let stored = [];

  beforeAll(async () => {
    for (let batch = 0; batch < 20; batch++) {
      if (batch === 8 && shards > 1) store.change({ shards });
      await store.append(sent.slice(batch * 20, (batch + 1) * 20), `batch-${batch}`);
      if ((batch + 1) % sealEvery === 0) await store.seal();
    }
    stored = await store.events();
  });

  test("events come back as they were sent, each with an id of its own", () => {
    expect(stored.map(({ id, ...fields }) => fields)).toEqual(sent);
    expect(new Set(stored.map(({ id }) => id)).size).toBe(sent.length);
  });

  test("listings agree with the naive evaluator", () =>
    fc.assert(
      fc.asyncProperty(arbitraryListing(START), (asked) => expectSameEvents(store.query, stored, asked)),
      { ...runs, numRuns: 25 },
    ));

  test("calculations agree with the naive evaluator", () =>
    fc.assert(
      fc.asyncProperty(arbitraryCalculations(START), (asked) =>
        expectSameCalculations(store.query, stored, asked),
      ),
      runs,
    ));

  test("and so they do from codes, when the cache of numbers keeps none", async () => {
    const kept = vi.spyOn(caches.numbers, "rememberIfCalm").mockReturnValue(undefined);
    onTestFinished(() => kept.mockRestore());
    await fc.assert(
      fc.asyncProperty(arbitraryCalculations(START), (asked) =>
        expectSameCalculations(store.query, stored, asked),
      ),
      runs,
    );
    expect(kept.mock.calls.length > 0).toBe(Number.isFinite(sealEvery));
  });

  test("a deletion takes the events that its filters match, and leaves the others as they were", async () => {
    const sizeable = (filters) => {
      const { length } = stored.filter((event) => matches(event, { filters }));
      return length > 10 && length < 150;
    };
    const chosen = fc
      .sample(fc.tuple(arbitraryFilter), { ...runs, numRuns: 100 })
      .filter(sizeable)
      .slice(0, 3);
    expect(chosen).toHaveLength(3);
    for (const filters of chosen) {
      const left = stored.filter((event) => !matches(event, { filters }));
      expect(await store.delete({ filters })).toMatchObject({ deleted: stored.length - left.length });
      stored = await store.events();
      expect(stored).toEqual(left);
    }
  });
});
