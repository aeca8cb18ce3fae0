import { expect, test } from "vitest";
import { Tally } from "#lib/journal/tally";
import { MAX_JOURNAL_SUBJECTS } from "#schemas/limits";

test("warnings of too many kinds are counted as lost, and leave room for an error", () => {
  const tally = new Tally();
  const add = (level, workspace) =>
    tally.add({ subject: { type: "drop", level, part: "ingest", workspace }, count: 1, lastAt: 0 });
  for (let n = 0; n < MAX_JOURNAL_SUBJECTS + 3; n++) add("warn", `team ${n}`);
  add("error", "unlucky");
  expect(tally.take().entries.slice(MAX_JOURNAL_SUBJECTS)).toMatchObject([
    { subject: { part: "journal" }, count: 3 },
    { subject: { level: "error", workspace: "unlucky" }, count: 1 },
  ]);
});
