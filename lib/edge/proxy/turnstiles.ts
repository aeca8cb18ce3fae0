import { type Clock, within } from "#lib/clock";
import { MAX_ORIGIN_QUEUE } from "#schemas/limits";

interface Turn {
  admit(): void;
  /** How long it may be held. The runtime can end a request without a word, and its turn must not be lost. */
  holdMs: number;
}

interface Line {
  limit: number;
  /** When each turn lapses. */
  held: Map<Turn, number>;
  /** Oldest first. */
  waiting: Set<Turn>;
}

/** Caps the requests that an isolate has at each origin. The others wait in order. */
export class Turnstiles {
  readonly #clock: Clock;
  readonly #lines = new Map<string, Line>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Gives the function that ends the turn, or undefined if none came within `waitMs`. */
  async enter(name: string, limit: number, waitMs: number): Promise<(() => void) | undefined> {
    const line = this.#lines.get(name) ?? { limit, held: new Map(), waiting: new Set() };
    this.#lines.set(name, Object.assign(line, { limit }));
    this.#advance(line);
    if (line.waiting.size >= MAX_ORIGIN_QUEUE) return undefined;

    const admitted = Promise.withResolvers<void>();
    const turn = { admit: admitted.resolve, holdMs: 2 * waitMs };
    const leave = () => {
      line.waiting.delete(turn);
      line.held.delete(turn);
      this.#advance(line);
      if (line.held.size === 0 && this.#lines.get(name) === line) this.#lines.delete(name);
    };
    line.waiting.add(turn);
    this.#advance(line);
    if (!line.held.has(turn)) await within(this.#clock, waitMs, admitted.promise);
    if (line.held.has(turn)) return leave;
    leave();
    return undefined;
  }

  #advance({ limit, held, waiting }: Line): void {
    const now = this.#clock.now();
    for (const [turn, lapsesAt] of held) if (lapsesAt <= now) held.delete(turn);
    for (const turn of waiting) {
      if (held.size >= limit) return;
      waiting.delete(turn);
      held.set(turn, now + turn.holdMs);
      turn.admit();
    }
  }
}
