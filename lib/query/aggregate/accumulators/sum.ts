import type { Operator } from "#schemas/query";
import { borrowNumbers } from "../../scan/numbers.ts";
import type { Estimate } from "../estimate.ts";
import { type Accumulator, addCells, type Input, type Sample, weightAt, withRoom } from "./accumulator.ts";
import { LEAST_ROWS_FOR_MARGIN } from "./numeric.ts";
import { placeOf, type ReplicateSums, Replicates, scaleOf, signOf } from "./replicates.ts";

interface State {
  /**
   * For each cell: the weighted sum, its rows, and their weight beyond 1 each. The offsets are written out,
   * because the bundler makes named constants into variables, which slows the loop by a third.
   */
  totals: Float64Array;
  ofSum: ReplicateSums;
  ofWeight: ReplicateSums;
}

/** `sum` and `avg`. */
export class Sum implements Accumulator<State> {
  readonly #ofSum = new Replicates();
  readonly #ofWeight = new Replicates();
  readonly state: State = {
    totals: new Float64Array(0),
    ofSum: this.#ofSum.state,
    ofWeight: this.#ofWeight.state,
  };

  get bytes(): number {
    return this.state.totals.byteLength + this.#ofSum.bytes + this.#ofWeight.bytes;
  }

  reserve(cells: number): void {
    this.state.totals = withRoom(this.state.totals, 3 * cells);
    this.#ofSum.reserve(cells);
    this.#ofWeight.reserve(cells);
  }

  add(input: Input): void {
    const { rows, cells, weights, sample } = input;
    const { totals } = this.state;
    const numbers = borrowNumbers(input.field, rows);
    if (!numbers) return;
    if (sample) return void this.#addSampled(input, sample, numbers);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i] ?? 0;
      const value = numbers[row] ?? 0;
      if (Number.isNaN(value)) continue;
      const weight = weightAt(weights, row);
      const at = 3 * (cells[row] ?? 0);
      totals[at] = (totals[at] ?? 0) + value * weight;
      totals[at + 1] = (totals[at + 1] ?? 0) + 1;
      if (weight !== 1) totals[at + 2] = (totals[at + 2] ?? 0) + weight - 1;
    }
  }

  /** The same, and the replicates in the same pass. */
  #addSampled({ rows, cells, weights }: Input, { interval, bits }: Sample, numbers: Float64Array): void {
    const { totals } = this.state;
    const ofSum = this.#ofSum.open();
    const ofWeight = this.#ofWeight.open();
    const scale = scaleOf(interval);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i] ?? 0;
      const value = numbers[row] ?? 0;
      if (Number.isNaN(value)) continue;
      const cell = cells[row] ?? 0;
      const weight = weightAt(weights, row);
      const at = 3 * cell;
      totals[at] = (totals[at] ?? 0) + value * weight;
      totals[at + 1] = (totals[at + 1] ?? 0) + 1;
      totals[at + 2] = (totals[at + 2] ?? 0) + weight - 1;
      const own = bits[row] ?? 0;
      const place = placeOf(cell, own);
      if (place >= ofSum.length) continue;
      const error = signOf(own) * scale * weight;
      ofSum[place] = (ofSum[place] ?? 0) + error * value;
      ofWeight[place] = (ofWeight[place] ?? 0) + error;
    }
  }

  merge({ totals, ofSum, ofWeight }: State, targets: Uint32Array): void {
    addCells(this.state.totals, totals, targets, 3);
    this.#ofSum.merge(ofSum, targets);
    this.#ofWeight.merge(ofWeight, targets);
  }

  estimate(operator: Operator, cell: number, sampleInterval: number): Estimate {
    const sum = this.state.totals[3 * cell] ?? 0;
    const weight = this.support(cell) + (this.state.totals[3 * cell + 2] ?? 0);
    if (operator === "avg" && weight === 0) return { value: null };
    const value = operator === "avg" ? sum / weight : sum;
    if (sampleInterval === 1) return { value };
    if (this.support(cell) < LEAST_ROWS_FOR_MARGIN) return { value, errors: [Number.NaN] };
    const errors = this.#ofSum.errors(cell);
    if (operator === "sum") return { value, errors };
    return {
      value,
      errors: this.#ofWeight.errors(cell).map((error, i) => ((errors[i] ?? 0) - value * error) / weight),
    };
  }

  support(cell: number): number {
    return this.state.totals[3 * cell + 1] ?? 0;
  }
}
