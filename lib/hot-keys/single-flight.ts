import type { Background } from "#lib/background";
import { withDeadline } from "#lib/deadline";

/**
 * Lets concurrent requests share one piece of work for each name. The result must be plain data.
 *
 * The runtime drops a request's work when that request ends, and all who wait on it would hang. So the
 * work is passed to `waitUntil`, each waiter keeps a timer of its own, and an overdue flight is replaced.
 */
export class SingleFlight<Value> {
  readonly #flights = new Map<string, { result: Promise<Value>; expiresAt: number }>();
  readonly #timeoutMs: number;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  run(name: string, background: Background, work: () => Promise<Value>): Promise<Value> {
    const now = Date.now();
    let flight = this.#flights.get(name);
    if (!flight || flight.expiresAt <= now) {
      const started = { result: work(), expiresAt: now + this.#timeoutMs };
      const land = () => this.#flights.get(name) === started && this.#flights.delete(name);
      this.#flights.set(name, started);
      background.waitUntil(started.result.then(land, land));
      flight = started;
    }
    return withDeadline(flight.result, flight.expiresAt - now, "A shared load");
  }
}
