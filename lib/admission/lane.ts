import type { Background } from "#lib/background";
import { type Clock, within } from "#lib/clock";
import { MAX_LANE_WAIT_MS } from "#schemas/limits";

/** A pass that is this late is taken for lost, since the runtime can end a request without a word. */
const LOST_PASS_MS = 1000;

interface Turn {
  size: number;
  since: number;
  begin(): void;
}

/** Work that begins in order, so much of it in each pass of the event loop, or one piece if that is larger. */
export class Lane {
  /** Of the work that waits. */
  size = 0;
  readonly #clock: Clock;
  /** Oldest first. */
  readonly #waiting = new Set<Turn>();
  readonly #aPass: number;
  #credit: number;
  #nextPass: { lostAt: number } | undefined;

  constructor(clock: Clock, aPass: number) {
    this.#clock = clock;
    this.#aPass = aPass;
    this.#credit = aPass;
  }

  /** How long the oldest work has waited. */
  get waitedMs(): number {
    const [oldest] = this.#waiting;
    return oldest ? this.#clock.now() - oldest.since : 0;
  }

  async turn(size: number, background: Background): Promise<void> {
    if (this.#credit > 0) {
      this.#credit -= size;
      return this.#arrangePass(background);
    }
    this.#arrangePass(background);
    const waited = this.#wait(size).then(() => this.#arrangePass(background));
    // Those behind depend on the pass that this arranges, even if its own sender hangs up.
    background.waitUntil(waited);
    return waited;
  }

  async #wait(size: number): Promise<void> {
    const begun = Promise.withResolvers<void>();
    const turn = { size, since: this.#clock.now(), begin: begun.resolve };
    this.#waiting.add(turn);
    this.size += size;
    await within(this.#clock, MAX_LANE_WAIT_MS, begun.promise);
    this.#remove(turn);
  }

  /** A timer fires only once the runtime has looked at its sockets. */
  #arrangePass(background: Background): void {
    const now = this.#clock.now();
    if (this.#credit > 0 || (this.#nextPass && now < this.#nextPass.lostAt)) return;
    const pass = { lostAt: now + LOST_PASS_MS };
    this.#nextPass = pass;
    const passed = new Promise<void>((resolve) => this.#clock.after(0, resolve));
    background.waitUntil(passed.then(() => this.#nextPass === pass && this.#pass()));
  }

  #pass(): void {
    this.#nextPass = undefined;
    this.#credit = this.#aPass;
    for (const turn of this.#waiting) {
      if (this.#credit <= 0) return;
      this.#credit -= turn.size;
      this.#remove(turn);
      turn.begin();
    }
  }

  #remove(turn: Turn): void {
    if (this.#waiting.delete(turn)) this.size -= turn.size;
  }
}
