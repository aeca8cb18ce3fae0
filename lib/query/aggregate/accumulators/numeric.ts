import { borrowNumbers } from "../../scan/numbers.ts";
import { ANY_NUMBER, NO_ROWS, rowsInRange } from "../../scan/rows.ts";
import type { Input } from "./accumulator.ts";

/** With fewer sampled rows than this, their spread says too little for a margin. */
export const LEAST_ROWS_FOR_MARGIN = 10;

export interface NumericInput extends Input {
  numbers: Float64Array;
}

/** The input, less the rows that have no number in the field. */
export function numeric(input: Input): NumericInput {
  const numbers = borrowNumbers(input.field, input.rows);
  if (!numbers) return { ...input, rows: NO_ROWS, numbers: new Float64Array(0) };
  return { ...input, rows: rowsInRange(input.rows, numbers, ANY_NUMBER), numbers };
}
