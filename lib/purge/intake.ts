import type { Clock } from "#lib/clock";
import type { Purge, Selector } from "#schemas/purge";
import type { Courier } from "./courier.ts";
import { Gatherer } from "./gatherer.ts";
import type { PurgeLog } from "./log.ts";
import type { Membership } from "./membership.ts";
import { cursorOf } from "./position.ts";
import { purgeId, type Submission } from "./progress.ts";

/** A purge on its way in. `nonce` becomes part of its id. */
export interface Order extends Omit<Submission, "id"> {
  selector: Selector;
  nonce: string;
}

interface IntakeParts {
  region: string;
  log: PurgeLog;
  membership: Membership;
  courier: Courier;
  clock: Clock;
  /** Called before each purge is logged. It may refuse it. */
  prepare(): void;
}

interface Arrival {
  order: Order;
  receivedAt: number;
  id: PromiseWithResolvers<string>;
  /** Absent until it is logged; null if that failed. */
  purge?: Purge | null;
}

/** Numbers a relay's own purges, logs them and sends them off. Under load many share a commit and a delivery. */
export class Intake {
  readonly #parts: IntakeParts;
  readonly #gatherer: Gatherer<Arrival>;

  constructor(parts: IntakeParts) {
    this.#parts = parts;
    this.#gatherer = new Gatherer(parts.clock, (arrivals) => parts.courier.spread(this.#log(arrivals)));
  }

  /** Gives a purge's id once it is logged. An urgent one is logged at once, though it may still wait to be sent. */
  take(order: Order, isUrgent: boolean): Promise<string> {
    const arrival = { order, receivedAt: this.#parts.clock.now(), id: Promise.withResolvers<string>() };
    this.#gatherer.add(arrival, JSON.stringify(order.selector).length);
    if (isUrgent) this.#log(this.#gatherer.waiting);
    return arrival.id.promise;
  }

  #log(arrivals: readonly Arrival[]): Purge[] {
    for (const arrival of arrivals) {
      if (arrival.purge !== undefined) continue;
      try {
        const purge = this.#append(arrival);
        arrival.purge = purge;
        arrival.id.resolve(purge.id);
      } catch (error) {
        arrival.purge = null;
        arrival.id.reject(error);
      }
    }
    return arrivals.flatMap(({ purge }) => purge ?? []);
  }

  #append({ order: { selector, nonce, ...submission }, receivedAt }: Arrival): Purge & { id: string } {
    const { region: source, log, membership, prepare } = this.#parts;
    prepare();
    const follows = cursorOf(log.position, source);
    const id = purgeId({ source, seq: follows + 1 }, nonce);
    const purge = { source, seq: follows + 1, follows, selector, soft: submission.soft, id };
    log.append(purge, membership.targets, receivedAt, { id, ...submission });
    return purge;
  }
}
