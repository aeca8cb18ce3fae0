import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { useFreshStorage } from "#tests/support/fresh-storage";

useFreshStorage();

const bindings = Object.keys(env).filter((name) => env[name]?.constructor.name === "DurableObjectNamespace");

test.each(bindings.filter((name) => !name.startsWith("__")))(
  "an alarm in %s that keeps dying is renewed, and told of",
  (name) =>
    runInDurableObject(env[name].getByName("team/production/dying"), async (object, { storage }) => {
      const setAlarm = vi.spyOn(storage, "setAlarm").mockResolvedValue();
      const logged = vi.spyOn(console, "error").mockImplementation(() => {});
      await object.alarm({ isRetry: true, retryCount: 4 });
      expect(setAlarm.mock.calls).toEqual([[expect.closeTo(Date.now(), -4)]]);
      expect(String(logged.mock.lastCall)).toContain("The alarm of team/production/dying keeps failing");
    }),
);
