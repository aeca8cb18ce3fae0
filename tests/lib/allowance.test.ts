import { expect, onTestFinished, test, vi } from "vitest";
import { Allowance } from "#lib/allowance";
import { MINUTE } from "#schemas/time";

test("a share that has lapsed, and is given back late, frees no other", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const allowance = new Allowance(1);
  const late = allowance.take(1, "team");
  vi.setSystemTime(Date.now() + 2 * MINUTE);
  const next = allowance.take(1, "team");
  late();
  expect(allowance.take(1)).toBeUndefined();
  next();
  expect(allowance.take(1)).toBeDefined();
});
