import { codedFormOf } from "../../columns/coded.ts";
import { dictionarySize, entryAt } from "../../columns/dictionary.ts";
import type { Field } from "../block.ts";
import { readNumber } from "../values.ts";
import type { Rows } from "./rows.ts";

/** A field as numbers, by row, where text that spells one counts. Right for `rows`, and NaN for none. */
export function numbersOf({ number, text }: Field, rows: Rows): Float64Array | undefined {
  if (!text) return number?.numbers;
  const { dictionary, codes } = text;
  const numbers = number?.numbers.slice() ?? new Float64Array(codes.length).fill(Number.NaN);
  // No text reads as Infinity, so that can stand for "not read yet".
  const byCode = new Float64Array(dictionarySize(dictionary) + 1).fill(Infinity);
  for (const row of rows) {
    const code = codes[row] ?? 0;
    if (code === 0) continue;
    if (byCode[code] === Infinity) byCode[code] = Number(readNumber(entryAt(dictionary, code)));
    numbers[row] = byCode[code] ?? Number.NaN;
  }
  return numbers;
}

/** Enough for any block that the store makes. */
const BORROWED = new Float64Array(2 ** 16);

/** The same, good only until the next call. A long scan then allocates nothing for numbers that repeat. */
export function borrowNumbers(field: Field, rows: Rows): Float64Array | undefined {
  const coded = field.number && !field.text ? codedFormOf(field.number) : undefined;
  if (!coded || coded.codes.length > BORROWED.length) return numbersOf(field, rows);
  const { distinct, codes } = coded;
  const numbers = BORROWED;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] ?? 0;
    numbers[row] = distinct[codes[row] ?? 0] ?? 0;
  }
  return numbers;
}
