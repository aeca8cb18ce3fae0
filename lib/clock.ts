/** Time as an argument, so that a simulation can drive it. */
export interface Clock {
  now(): number;
  /** Runs `task` after `ms`, unless the function that it returns is called first. */
  after(ms: number, task: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, task) {
    const timer = setTimeout(task, ms);
    return () => clearTimeout(timer);
  },
};

/** Resolves once the clock reads `time`, even if a timer fires early. */
export async function sleepUntil(clock: Clock, time: number): Promise<void> {
  while (clock.now() < time) await new Promise<void>((wake) => clock.after(time - clock.now(), wake));
}

/** What `work` gives, or undefined if it takes more than `ms`. The work is not stopped. */
export function within<T>(clock: Clock, ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => resolve(undefined));
    work.then(resolve, reject).finally(cancel);
  });
}

/** What a call gives. It fails if that takes more than `ms`. */
export function answered<T>(clock: Clock, ms: number, call: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => reject(new Error(`no answer in ${ms} ms`)));
    call.then(resolve, reject).finally(cancel);
  });
}
