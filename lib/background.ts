/** Keeps a request or an object alive until some work has ended. */
export interface Background {
  waitUntil(work: Promise<unknown>): void;
}
