import type { Clock } from "#lib/clock";

const { setImmediate } = globalThis;

/** A day in 2027, so that dates in headers look as they would. */
const START = 1_800_000_000_000;

interface Timer {
  at: number;
  task: (() => void) | undefined;
}

/** Time that passes only between tasks, and only as far as the next one. */
export class VirtualTime implements Clock {
  /** The next to fire is last. Those that are due together fire in the order in which they were set. */
  readonly #timers: Timer[] = [];
  #now = START;

  now(): number {
    return this.#now;
  }

  get elapsedMs(): number {
    return this.#now - START;
  }

  after(ms: number, task: () => void): () => void {
    const timer: Timer = { at: this.#now + Math.max(0, Math.ceil(ms)), task };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      timer.task = undefined;
    };
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Runs until `work` has settled, and gives its result. */
  async runUntil<T>(work: Promise<T>): Promise<T> {
    let hasSettled = false;
    const settling = work.finally(() => {
      hasSettled = true;
    });
    settling.catch(() => {});
    for (await settled(); !hasSettled; await settled()) {
      if (!this.#fireNext()) throw new Error("The simulation waits for something that can never happen.");
    }
    return settling;
  }

  /** Runs until no timer is left. False if there still is one after `limitMs`. */
  async runOut(limitMs: number): Promise<boolean> {
    const limit = this.#now + limitMs;
    for (await settled(); this.#fireNext(); await settled()) if (this.#now > limit) return false;
    return true;
  }

  #fireNext(): boolean {
    for (let timer = this.#timers.pop(); timer; timer = this.#timers.pop()) {
      if (!timer.task) continue;
      this.#now = timer.at;
      timer.task();
      return true;
    }
    return false;
  }
}

/** Resolves once every promise that can settle without a timer has. */
const settled = () => new Promise((resolve) => setImmediate(resolve));
