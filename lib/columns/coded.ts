import type { NumberValues } from "#schemas/columns";
import type { Codes } from "./values.ts";

/** Numbers that repeat, as codes into the distinct ones. The first of those is NaN, so that 0 is absent. */
export interface CodedNumbers {
  type: "coded";
  distinct: Float64Array;
  codes: Codes;
}

export function expand({ distinct, codes }: CodedNumbers): NumberValues {
  const numbers = new Float64Array(codes.length);
  lookUp(distinct, codes instanceof Uint16Array ? codes : new Uint16Array(codes), numbers);
  return { type: "number", numbers };
}

function lookUp(distinct: Float64Array, codes: Uint16Array, into: Float64Array): void {
  for (let at = 0; at < into.length; at++) into[at] = distinct[codes[at] ?? 0] ?? 0;
}

/** Kept beside the values, so that a copy of them with other numbers cannot carry stale codes. */
const codedForms = new WeakMap<NumberValues, CodedNumbers>();

/** Values that take their eight bytes a row only when a reader that cannot use `codedFormOf` asks for them. */
export function lazily(coded: CodedNumbers): NumberValues {
  let numbers: Float64Array | undefined;
  const values: NumberValues = {
    type: "number",
    get numbers() {
      numbers ??= expand(coded).numbers;
      return numbers;
    },
  };
  codedForms.set(values, coded);
  return values;
}

export const codedFormOf = (values: NumberValues) => codedForms.get(values);
