import type { Background } from "#lib/background";
import type { Tenant } from "#schemas/common";
import type { NewEvent } from "#schemas/event";
import { MAX_UNSENT_EDGE_EVENTS } from "#schemas/limits";
import type { IngestService } from "#schemas/rpc/ingest";
import { toBatch } from "../columns/builder.ts";
import { sleep, withDeadline } from "../deadline.ts";
import { noteLoss } from "../journal/note.ts";
import { unwrap } from "../problem.ts";
import { lossEvent } from "./events.ts";

const FLUSH_MS = 250;
const BATCH_EVENTS = 2000;
const SEND_TIMEOUT_MS = 10_000;

interface Queue {
  tenant: Tenant;
  events: NewEvent[];
  /** Not yet reported. */
  lost: number;
  /** Until then a flush is on its way. It expires, since the request that promised it may be cut short. */
  flushPromisedUntil: number;
}

/** An isolate's events, sent in batches after the responses. What cannot be sent is counted, and reported. */
export class EventBuffer {
  readonly #queues = new Map<string, Queue>();
  readonly #sending = new Set<{ events: number; until: number }>();

  add(
    ingest: IngestService,
    background: Background,
    { workspace, environment }: Tenant,
    event: NewEvent,
  ): void {
    const key = `${workspace}/${environment}`;
    let queue = this.#queues.get(key);
    if (!queue) {
      queue = { tenant: { workspace, environment }, events: [], lost: 0, flushPromisedUntil: 0 };
      this.#queues.set(key, queue);
    }
    const now = Date.now();
    if (queue.events.push(event) >= BATCH_EVENTS) {
      background.waitUntil(this.#flush(ingest, queue, 0));
    } else if (now >= queue.flushPromisedUntil) {
      queue.flushPromisedUntil = now + 4 * FLUSH_MS;
      background.waitUntil(this.#flush(ingest, queue, FLUSH_MS));
    }
  }

  async #flush(ingest: IngestService, queue: Queue, delayMs: number): Promise<void> {
    if (delayMs > 0) {
      await sleep(delayMs);
      queue.flushPromisedUntil = 0;
    }
    const { events, lost } = queue;
    if (events.length === 0) return;
    queue.events = [];
    queue.lost = 0;
    const send = { events: events.length, until: Date.now() + SEND_TIMEOUT_MS };
    try {
      if (this.#unsent() + events.length > MAX_UNSENT_EDGE_EVENTS) throw new Error("the processor is behind");
      this.#sending.add(send);
      // The request that filled the batch gets its response first.
      await sleep(0);
      const batch = toBatch(lost > 0 ? [...events, lossEvent(lost, Date.now())] : events);
      const appending = ingest.append(queue.tenant, batch, undefined, "edge");
      unwrap(await withDeadline(appending, SEND_TIMEOUT_MS, "The processor"));
    } catch (error) {
      if (lost === 0) console.warn(`The edge is losing events: ${error}`);
      noteLoss("cache", "Request events of the edge were lost.", events.length, queue.tenant);
      queue.lost += lost + events.length;
    } finally {
      this.#sending.delete(send);
    }
  }

  #unsent(): number {
    let events = 0;
    for (const send of this.#sending) {
      if (send.until < Date.now()) this.#sending.delete(send);
      else events += send.events;
    }
    return events;
  }
}
