import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { systemClock } from "#lib/clock";
import { GroupPurges } from "#lib/edge/group-purges";
import { GROUP_PURGE_INTERVAL_MS, MAX_TAGS } from "#schemas/limits";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function recorded() {
  const [groups, sent] = [new GroupPurges(systemClock), []];
  return { sent, add: (zone, ...tags) => groups.add(zone, tags, async (all) => sent.push(all)) };
}

test("a zone's first groups go at once, and the rest share a purge an interval later", async () => {
  const { sent, add } = recorded();
  for (const tag of ["a", "a", "b", "a"]) add("shop", tag);
  add("blog", "c");
  await vi.advanceTimersByTimeAsync(GROUP_PURGE_INTERVAL_MS - 1);
  expect(sent).toEqual([["a"], ["c"]]);
  await vi.advanceTimersByTimeAsync(10 * GROUP_PURGE_INTERVAL_MS);
  await add("shop", "d");
  expect(sent.slice(2)).toEqual([["a", "b"], ["d"]]);
});

test("no group is lost when there are more than one purge should carry", async () => {
  const { sent, add } = recorded();
  for (let i = 0; i < MAX_TAGS + 3; i++) add("shop", `t${i}`);
  await vi.advanceTimersByTimeAsync(GROUP_PURGE_INTERVAL_MS);
  expect(sent.map((tags) => tags.length)).toEqual([1, MAX_TAGS, 2]);
});
