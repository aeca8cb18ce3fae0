import { Failure } from "../failure.ts";
import type { FolderFiles } from "./folder-files.ts";
import { end, isRunning, markOf, type ProcessMark } from "./processes.ts";

export const LOCK_FILE = "server.json";
/** Its key is good only while the lock is held, and goes with it. */
export const LOCAL_KEY_FILE = "local.key";

/** `server.json`: who holds the folder. It is the lock, and is removed on a clean stop. */
export interface Holder {
  server: ProcessMark;
  runtime?: ProcessMark;
  /** Where the API answers, once it does. */
  url?: string;
}

/** Keeps a data folder to one process at a time. */
export class FolderLock {
  readonly #files: FolderFiles;
  readonly #self: Holder = { server: markOf(process.pid) };

  constructor(files: FolderFiles) {
    this.#files = files;
  }

  async take(): Promise<void> {
    while (!this.#files.create(LOCK_FILE, JSON.stringify(this.#self))) await this.#clearIfStale();
  }

  note(news: Partial<Holder>): void {
    this.#files.write(LOCK_FILE, JSON.stringify(Object.assign(this.#self, news)));
  }

  release(): void {
    for (const name of [LOCAL_KEY_FILE, LOCK_FILE]) this.#files.remove(name);
  }

  async #clearIfStale(): Promise<void> {
    const holder = this.#files.read<Holder>(LOCK_FILE);
    if (holder === undefined) return;
    if (isRunning(holder.server)) {
      throw new Failure(
        `The data folder ${this.#files.path} is in use by Headland (process ${holder.server.pid}). Stop it, or pick another with --data.`,
      );
    }
    if (holder.runtime) await end(holder.runtime);
    // Another start may have taken the folder during that wait.
    if (this.#files.read<Holder>(LOCK_FILE)?.server.pid === holder.server.pid) this.release();
  }
}
