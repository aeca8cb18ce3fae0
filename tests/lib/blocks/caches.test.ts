import { afterEach, expect, test, vi } from "vitest";
import { newCaches } from "#lib/blocks/caches";
import { HOUR } from "#schemas/time";

const MB = 1024 * 1024;

afterEach(() => vi.useRealTimers());

function fill(cache, megabytes) {
  for (let n = 0; n < megabytes * 10; n++) cache.set(`${n}`, {}, MB / 10);
}

test("all kinds together keep to one budget, and a scan does not push out the filters", () => {
  const caches = newCaches(10 * MB);
  fill(caches.indexes, 4);
  for (const kind of ["bulk", "numbers", "codes"]) fill(caches[kind], 12);
  expect(Object.values(caches).reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(10 * MB);
  expect(caches.indexes.get("0")).toBeDefined();
  expect(caches.codes.bytes).toBeGreaterThan(5 * MB);
});

test("codes that nobody reads any more give way to the log", () => {
  const caches = newCaches(10 * MB);
  fill(caches.codes, 10);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + HOUR });
  fill(caches.bulk, 6);
  expect(caches.bulk.get("0")).toBeDefined();
});

test("the log keeps its room beside filters and the codes of the last minute, which numbers do not push out", () => {
  const caches = newCaches(10 * MB);
  fill(caches.indexes, 3);
  fill(caches.codes, 6);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 30_000 });
  fill(caches.numbers, 4);
  expect(caches.codes.get("0")).toBeDefined();
  fill(caches.bulk, 3);
  expect([caches.bulk.get("0"), caches.indexes.get("0")]).toEqual([{}, {}]);
});

test("a scan of more than fits leaves most of a cache as it is, and other entries get in once it is over", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { numbers } = newCaches(1_050_000);
  const found = (name, count) =>
    Array.from({ length: count }, (_, n) => {
      const make = vi.fn(() => [{ n }, 100_000]);
      const value = numbers.rememberIfCalm(`${name} ${n}`, make);
      if (!value) return false;
      expect(value).toEqual({ n });
      return make.mock.calls.length === 0;
    }).filter(Boolean).length;
  expect([found("long", 30), found("long", 30)]).toEqual([0, 10]);
  vi.advanceTimersByTime(11_000);
  expect([found("short", 5), found("short", 5)]).toEqual([0, 5]);
});
