import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "#tests/support/headland";

const FOLDER = join(ROOT, "durable-objects");

test.each(readdirSync(FOLDER))("the alarm of %s begins by seeing that it is not dropped", (name) => {
  const [, firstLine] = /override async alarm\(.*\n *(.*)/.exec(
    readFileSync(join(FOLDER, name, "index.ts"), "utf8"),
  );
  expect(firstLine).toBe("if (isRunningOut(info)) return renew(this.ctx);");
});
