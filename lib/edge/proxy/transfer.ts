import { systemClock, within } from "#lib/clock";
import { HOLD_RESPONSE_MS, MAX_INLINE_BODY_BYTES, VISITOR_STALL_MS } from "#schemas/limits";
import { contentLength } from "../../http-cache/fields.ts";
import type { Storable } from "../../http-cache/storability.ts";
import { noteSetback } from "../../journal/note.ts";
import type { Abandonment } from "../node/protocol.ts";
import type { Context } from "./context.ts";
import { originFailed, originTooSlow } from "./origin.ts";
import { Outlet } from "./outlet.ts";
import type { Recording } from "./recording.ts";
import { chunksOf } from "./streams.ts";
import type { Stored, Ticket } from "./ticket.ts";
import type { Visit } from "./visit.ts";

/** What the visitor is sent. A body that is still arriving will be stored if it arrives whole. */
export interface Opening {
  body: Uint8Array | ReadableStream;
  outcome: Stored;
}

/** Carries a storable body from the origin to the visitor and the cache at once. */
export class Transfer {
  /** Settles when the body has gone everywhere that it is going. It never rejects. */
  readonly done: Promise<void>;
  readonly #visit: Visit;
  readonly #ticket: Ticket;
  readonly #length: number | undefined;
  readonly #reader: ReadableStreamBYOBReader;
  readonly #nextChunk: () => Promise<Uint8Array | undefined>;
  readonly #outlet: Outlet;
  /** The whole of a short body once it is committed, or undefined once the body proves long. */
  readonly #whole = Promise.withResolvers<Opening | undefined>();
  #recording: Recording | undefined;
  #isStreaming = false;

  constructor(context: Context, visit: Visit, ticket: Ticket, response: Storable, body: ReadableStream) {
    this.#visit = visit;
    this.#ticket = ticket;
    this.#length = contentLength(new Headers(response.head.fields));
    this.#reader = body.getReader({ mode: "byob" });
    this.#nextChunk = chunksOf(this.#reader);
    this.#outlet = new Outlet(this.#length, context.backlogs);
    this.#recording = ticket.record(context);
    this.done = this.#run(response);
  }

  /**
   * Holds the response back while the body may prove short, so that a cut can still be a 502 and
   * `Cache-Status` can say what became of it. A body of unknown length is held only briefly.
   */
  async opening(): Promise<Opening> {
    const { promise } = this.#whole;
    const whole = await (this.#length === undefined
      ? within(systemClock, HOLD_RESPONSE_MS, promise)
      : promise);
    this.#isStreaming = !whole;
    if (!whole) return { body: this.#outlet.readable, outcome: "stored" };
    await this.#outlet.readable.cancel();
    return whole;
  }

  async #run(response: Storable): Promise<void> {
    try {
      await this.#copy(response);
      await this.#outlet.end();
    } catch (error) {
      this.#whole.reject(error);
      await Promise.all([this.#giveUp(error), this.#outlet.fail(error)]);
    }
    await this.#reader.cancel().catch(() => {});
  }

  async #copy(response: Storable): Promise<void> {
    // The last bytes wait for the commit, so that the visitor's next request is a hit.
    let last: Uint8Array | undefined;
    for (let size = 0; this.#recording || this.#outlet.isOpen; ) {
      if ((this.#length ?? size) > MAX_INLINE_BODY_BYTES || !this.#recording) this.#whole.resolve(undefined);
      await this.#keepPace();
      const chunk = await this.#read();
      if (!chunk) break;
      size += chunk.byteLength;
      if (size === this.#length) last = chunk;
      else this.#outlet.write(chunk);
      if (size > this.#ticket.maxBytes) await this.#giveUp("it is too large", "refused");
      await this.#recording?.add(chunk).catch((error) => this.#failToStore(error));
    }
    const body = await this.#recording?.finish().catch((error) => this.#failToStore(error));
    const outcome = body && (await this.#ticket.commit(response, body));
    this.#whole.resolve(outcome && body instanceof Uint8Array ? { body, outcome } : undefined);
    if (last) this.#outlet.write(last);
  }

  /** Waits for a visitor who is too far behind. One who stalls must not keep the recording's memory from others. */
  async #keepPace(): Promise<void> {
    while (!this.#outlet.hasRoom(this.#recording !== undefined)) {
      const progress = this.#outlet.progress();
      const hasMoved = await (this.#recording ? within(systemClock, VISITOR_STALL_MS, progress) : progress);
      if (!hasMoved) await this.#giveUp("its visitor stopped reading");
    }
  }

  /** Undefined at the end. Throws a 502 or 504 if the body is cut off, or stalls where the visitor would notice a cut. */
  async #read(): Promise<Uint8Array | undefined> {
    const reading = this.#nextChunk().then(
      (chunk) => ({ chunk }),
      (error) => Promise.reject(originFailed(this.#visit, "cut its response short", error)),
    );
    const result = await within(systemClock, this.#visit.zone.originTimeoutMs, reading);
    if (result) return result.chunk;
    if (!this.#isStreaming || this.#length !== undefined) throw originTooSlow(this.#visit);
    // It may be a feed, and the visitor could not tell a cut from its end.
    await this.#giveUp("its origin paused", "refused");
    return (await reading).chunk;
  }

  /** Unlike the other reasons to give up, this one lies with us and not with the origin or the visitor. */
  #failToStore(error: unknown): Promise<undefined> {
    noteSetback("cache", "A body could not be stored.", error, this.#visit.zone);
    return this.#giveUp("its body could not be kept");
  }

  async #giveUp(cause: unknown, why: Abandonment = "failed"): Promise<undefined> {
    const recording = this.#recording;
    if (!recording) return;
    this.#recording = undefined;
    console.warn(`A response from ${this.#visit.url.hostname} was not stored: ${cause}`);
    this.#ticket.abandon(why);
    await recording.discard().catch(() => {});
  }
}
