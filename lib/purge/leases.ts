import type { Clock } from "#lib/clock";
import { LEASES_A_SECOND, MAX_LEASE_MS } from "#schemas/limits";
import type { Matcher, Purgeable } from "./selector.ts";

interface Lease extends Purgeable {
  until: number;
}

/**
 * A node's record of the responses that isolates may be serving from memory. A holder counts its lease
 * from when it asked and the node from when it answered, so the holder's always ends first.
 */
export class Leases {
  readonly #clock: Clock;
  readonly #byVersion = new Map<string, Lease>();
  /** Until then, leases from before a restart may be out, on anything. */
  readonly #unknownUntil: number;
  #lastEnd: number;
  #second = { start: 0, granted: 0, grantedBefore: 0 };

  constructor(clock: Clock, mayBeOut: boolean) {
    this.#clock = clock;
    this.#unknownUntil = mayBeOut ? clock.now() + MAX_LEASE_MS : 0;
    this.#lastEnd = this.#unknownUntil;
  }

  /** When every lease so far will have ended. */
  get lastEnd(): number {
    return this.#lastEnd;
  }

  /** Gives the lease's length: `wantedMs`, or more when renewals would otherwise swamp the node. */
  grant(version: string, { url, tags }: Purgeable, wantedMs: number): number {
    const now = this.#clock.now();
    if (now - this.#second.start >= 1000) this.#beginSecond(now);
    const load = Math.max(++this.#second.granted, this.#second.grantedBefore) / LEASES_A_SECOND;
    const ms = Math.min(Math.round(wantedMs * Math.max(1, load)), MAX_LEASE_MS);
    const until = Math.max(now + ms, this.#byVersion.get(version)?.until ?? 0);
    this.#byVersion.set(version, { url, tags, until });
    this.#lastEnd = Math.max(this.#lastEnd, until);
    return ms;
  }

  /** When no isolate can be serving a response that matches. */
  endOf(matches: Matcher): number {
    let end = this.#unknownUntil;
    for (const lease of this.#byVersion.values()) if (lease.until > end && matches(lease)) end = lease.until;
    return end;
  }

  #beginSecond(now: number): void {
    const grantedBefore = now - this.#second.start < 2000 ? this.#second.granted : 0;
    this.#second = { start: now, granted: 0, grantedBefore };
    for (const [version, { until }] of this.#byVersion) if (until <= now) this.#byVersion.delete(version);
  }
}
