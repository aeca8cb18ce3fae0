import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { systemClock } from "#lib/clock";
import { Turnstiles } from "#lib/edge/proxy/turnstiles";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("turns come in order, and a request that gets none in time is told so", async () => {
  const turnstiles = new Turnstiles(systemClock);
  const leave = await turnstiles.enter("a", 1, 100);
  const [second, third] = [turnstiles.enter("a", 1, 100), turnstiles.enter("a", 1, 100)];
  expect(await turnstiles.enter("b", 1, 100)).toBeDefined();
  leave();
  await vi.advanceTimersByTimeAsync(100);
  expect([await second, await third]).toEqual([expect.any(Function), undefined]);
});

test("a turn that is never ended lapses", async () => {
  const turnstiles = new Turnstiles(systemClock);
  await turnstiles.enter("a", 1, 100);
  await vi.advanceTimersByTimeAsync(200);
  expect(await turnstiles.enter("a", 1, 100)).toBeDefined();
});
