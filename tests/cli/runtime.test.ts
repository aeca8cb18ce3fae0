import { expect, test } from "vitest";
import { diskIsFull } from "#cli/server/folder-files";
import { isRunning, markOf } from "#cli/server/processes";
import { startRuntime } from "#cli/server/runtime";
import { folderWith } from "#tests/support/command";

test("a disk that fills as the runtime starts is named as the cause, and no runtime is left", async () => {
  const runtimes = [];
  const folder = {
    state: folderWith(),
    noteRuntime(pid) {
      runtimes.push(markOf(pid));
      throw diskIsFull("data");
    },
  };
  const starting = startRuntime(folder, { modules: true, script: "export default {}" });
  await expect(starting).rejects.toThrow("The disk that holds data is full");
  await expect.poll(() => runtimes.map(isRunning)).toEqual([false]);
});
