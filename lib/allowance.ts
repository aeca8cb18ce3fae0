import { MINUTE } from "#schemas/time";

/** An object that is reset, or a request that is cut short, never gives back what it took, so each share lapses after this long. */
const LEASE_MS = MINUTE;

/** A quantity of which an isolate's objects or requests take shares. */
export class Allowance {
  readonly #limit: number;
  /** By holder, oldest first. */
  readonly #leases = new Map<unknown, { amount: number; lapsesAt: number }>();
  #taken = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /**
   * Gives a function that returns the share, or nothing if there is no room. A lone taker always fits.
   * A named holder has one share at most, so it gets back at once what it held before a reset.
   */
  take(amount: number, holder: unknown = {}): (() => void) | undefined {
    const now = Date.now();
    this.#release(holder);
    for (const [other, { lapsesAt }] of this.#leases) {
      if (lapsesAt > now) break;
      this.#release(other);
    }
    if (this.#leases.size > 0 && this.#taken + amount > this.#limit) return undefined;
    const lease = { amount, lapsesAt: now + LEASE_MS };
    this.#leases.set(holder, lease);
    this.#taken += amount;
    return () => {
      // Once it has lapsed, the holder's name may be on another's share.
      if (this.#leases.get(holder) === lease) this.#release(holder);
    };
  }

  isHeldBy(holder: unknown): boolean {
    return (this.#leases.get(holder)?.lapsesAt ?? 0) > Date.now();
  }

  #release(holder: unknown): void {
    this.#taken -= this.#leases.get(holder)?.amount ?? 0;
    this.#leases.delete(holder);
  }
}
