import { type Clock, within } from "#lib/clock";
import { CONTACT_MS } from "#schemas/limits";

/** How long a request waits to learn whether the region is in touch, after a quiet spell. */
const WAIT_MS = 1000;
/** The least time between probes, which matters while they fail. */
const PAUSE_MS = 500;

/** Whether a region is in touch with its peers. It finds out only while it is asked, so it needs no alarm. */
export class Contact {
  readonly #clock: Clock;
  readonly #probe: () => Promise<number>;
  #until = -Infinity;
  #nextProbeAt = -Infinity;
  #probing: Promise<void> | undefined;
  #isLost = false;

  /** `probe` gives the time for which the region counts as in touch; 0 if it is not. */
  constructor(clock: Clock, probe: () => Promise<number>) {
    this.#clock = clock;
    this.#probe = probe;
  }

  /** Answers from what is known, and probes in the background well before that runs out. */
  get isInTouch(): boolean {
    const now = this.#clock.now();
    if (now >= this.#nextProbeAt && now >= this.#until - CONTACT_MS / 2) this.#probing ??= this.#refresh(now);
    return now < this.#until;
  }

  /** The same, but it waits for a probe unless the last one failed too. */
  async check(): Promise<boolean> {
    if (!this.isInTouch && !this.#isLost && this.#probing) {
      await within(this.#clock, WAIT_MS, this.#probing);
      this.#isLost = this.#clock.now() >= this.#until;
    }
    return this.#clock.now() < this.#until;
  }

  /** How long contact is good for, once any probe that is due has ended. */
  async remainingMs(): Promise<number> {
    void this.isInTouch;
    await this.#probing;
    return Math.max(0, this.#until - this.#clock.now());
  }

  async #refresh(askedAt: number): Promise<void> {
    const ms = await this.#probe().catch(() => 0);
    this.#until = Math.max(this.#until, askedAt + ms);
    this.#isLost = ms === 0;
    this.#nextProbeAt = askedAt + PAUSE_MS;
    this.#probing = undefined;
  }
}

/** Resolves as soon as `needed` of some trials have succeeded, or all have ended. Says which. */
export function quorum(trials: readonly Promise<boolean>[], needed: number): Promise<boolean> {
  return new Promise((resolve) => {
    let succeeded = 0;
    const counted = trials.map(async (trial) => {
      if ((await trial) && ++succeeded >= needed) resolve(true);
    });
    void Promise.allSettled(counted).then(() => resolve(succeeded >= needed));
  });
}
