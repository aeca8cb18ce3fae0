import type { Clock } from "#lib/clock";
import type { VirtualTime } from "./time.ts";

/** What an object is given for one life, from a start to the next restart. */
export interface Life {
  clock: Clock;
  wake(at: number): void;
  /** Makes an answer from outside come only while this life lasts. */
  outlasts<T>(answer: Promise<T>): Promise<T>;
}

export interface Inhabitant {
  call(method: string, args: unknown[]): unknown;
  alarm(): Promise<void>;
}

/** Keeps an object as Cloudflare keeps a Durable Object: started on demand, with one alarm that outlives restarts. */
export class Host {
  /** How far its clock is from the others'. It may move at a restart, as to another machine. */
  skewMs = 0;
  readonly #time: VirtualTime;
  readonly #start: (life: Life) => Inhabitant;
  #current: { inhabitant: Inhabitant; calls: Set<(error: Error) => void>; isAlarmed: boolean } | undefined;
  #alarm: { at: number; cancel(): void } | undefined;

  constructor(time: VirtualTime, start: (life: Life) => Inhabitant) {
    this.#time = time;
    this.#start = start;
  }

  get hasAlarm(): boolean {
    return this.#alarm !== undefined;
  }

  call(method: string, args: unknown[]): Promise<unknown> {
    const { inhabitant, calls } = this.#started();
    return new Promise((resolve, reject) => {
      calls.add(reject);
      const answering = (async () => inhabitant.call(method, args))();
      answering.then(resolve, reject).finally(() => calls.delete(reject));
    });
  }

  /** Loses all that is not stored, and fails the calls that are under way. An alarm that was running runs again. */
  restart(): void {
    const ended = this.#current;
    this.#current = undefined;
    for (const fail of ended?.calls ?? []) fail(new Error("The object was restarted."));
    if (ended?.isAlarmed) this.#wakeBy(this.#time.now());
  }

  #started() {
    if (this.#current) return this.#current;
    const time = this.#time;
    const { skewMs } = this;
    const current = { inhabitant: undefined, calls: new Set(), isAlarmed: false };
    const whileAlive = (task) => (value) => void (this.#current === current && task(value));
    this.#current = current;
    current.inhabitant = this.#start({
      clock: { now: () => time.now() + skewMs, after: (ms, task) => time.after(ms, whileAlive(task)) },
      wake: (at) => this.#wakeBy(at - skewMs),
      outlasts: (answer) =>
        new Promise((resolve, reject) => answer.then(whileAlive(resolve), whileAlive(reject))),
    });
    return current;
  }

  #wakeBy(at: number): void {
    if (this.#alarm && this.#alarm.at <= at) return;
    this.#alarm?.cancel();
    this.#alarm = { at, cancel: this.#time.after(at - this.#time.now(), () => this.#ring()) };
  }

  async #ring(): Promise<void> {
    const current = this.#started();
    this.#alarm = undefined;
    if (current.isAlarmed) return this.#wakeBy(this.#time.now() + 100);
    current.isAlarmed = true;
    await current.inhabitant.alarm();
    current.isAlarmed = false;
  }
}
