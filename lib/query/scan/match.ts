import type { Dictionary, TextValues, Values } from "#schemas/columns";
import { codedFormOf } from "../../columns/coded.ts";
import { dictionarySize, entryAt } from "../../columns/dictionary.ts";
import type { Matcher } from "./matchers.ts";
import { allRows, NO_ROWS, type Rows, rowsInRange, rowsMarked } from "./rows.ts";

const PASSES = 1;
const FAILS = 2;
/** Testing one entry costs about as much as searching through this many. */
const ENTRIES_A_TEST = 4;

/** Those of some rows whose value passes a test. Text, and numbers that repeat, are tested once for each distinct value. */
export function matchValues(values: Values, matcher: Matcher, rows: Rows): Rows {
  if (values.type === "text") return matchText(values, matcher, rows);
  if (values.type === "boolean") {
    return rowsMarked(rows, values.flags, Uint8Array.of(0, +matcher.text("false"), +matcher.text("true")));
  }
  const { number } = matcher;
  if (number === undefined) return NO_ROWS;
  const coded = codedFormOf(values);
  if (!coded) return matchNumbers(values.numbers, number, rows);
  const verdicts = new Uint8Array(coded.distinct.length);
  for (const code of matchNumbers(coded.distinct, number, allRows(verdicts.length))) verdicts[code] = PASSES;
  return rowsMarked(rows, coded.codes, verdicts);
}

function matchNumbers(numbers: Float64Array, test: NonNullable<Matcher["number"]>, rows: Rows): Rows {
  if (typeof test === "object") return rowsInRange(rows, numbers, test);
  return rows.filter((row) => {
    const value = numbers[row] ?? Number.NaN;
    return !Number.isNaN(value) && test(value);
  });
}

function matchText({ dictionary, codes }: TextValues, matcher: Matcher, rows: Rows): Rows {
  const size = dictionarySize(dictionary);
  const verdicts = new Uint8Array(size + 1);
  if (matcher.hint && size < rows.length * ENTRIES_A_TEST) {
    const found = judgeCandidates(dictionary, matcher.hint, matcher, verdicts);
    return found ? rowsMarked(rows, codes, verdicts) : NO_ROWS;
  }
  verdicts[0] = FAILS;
  for (let i = 0; i < rows.length; i++) {
    const code = codes[rows[i] ?? 0] ?? 0;
    if (verdicts[code] === 0) verdicts[code] = matcher.text(entryAt(dictionary, code)) ? PASSES : FAILS;
  }
  return rowsMarked(rows, codes, verdicts);
}

/** Searches the entries as one string. A hit can straddle two of them, so each is only a candidate. */
function judgeCandidates(
  dictionary: Dictionary,
  hint: RegExp,
  matcher: Matcher,
  verdicts: Uint8Array,
): boolean {
  const { text, ends } = dictionary;
  let found = false;
  for (let code = 1; code < ends.length; code++) {
    hint.lastIndex = ends[code - 1] ?? 0;
    const hit = hint.exec(text);
    if (!hit) break;
    while ((ends[code] ?? Infinity) <= hit.index) code++;
    if (!matcher.text(entryAt(dictionary, code))) continue;
    verdicts[code] = PASSES;
    found = true;
  }
  return found;
}
