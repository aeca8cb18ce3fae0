import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { instrumentedCommand } from "#tests/rig/instrument";
import { Headland } from "#tests/support/headland";
import { SmallDisk } from "./disk.ts";
import { DISK_FULL, type Fault, HIT_MARK, nameOf, PROBE_PATH } from "./faults.ts";

const WORKERS = ["gateway", "processor", "edge"];
const NO_ROOM = /SQLITE_FULL|ENOSPC|No space left|disk is full/;
/** workerd does not survive every reset of an object, whether by `ctx.abort()` or by a full disk. That is one more kill. */
const CRASH_ON_ABORT = /: restart\n[\s\S]*Segmentation fault/;

/** The instrumented server, the faults that are in force on it, and how often each has hit. */
export class Server {
  readonly headland = new Headland();
  readonly faults = new Set<Fault>();
  readonly hits = new Map<string, number>();
  /** What it should never do, such as stopping by itself. */
  readonly mishaps: string[] = [];
  isUp = false;
  disk: SmallDisk | undefined;
  whyNoDisk: string | undefined;
  /** A file with all that it has printed. */
  log = "";
  #command = "";
  #lastChange: Promise<unknown> = Promise.resolve();

  async open(name: string): Promise<void> {
    this.#command = await instrumentedCommand(name, ["tests/chaos/inside/instrument.worker.ts"]);
    this.log = join(dirname(this.#command), "../../server.log");
    writeFileSync(this.log, "");
    try {
      this.disk = await SmallDisk.under(this.headland.data);
    } catch (error) {
      this.whyNoDisk = error.message;
    }
    await this.#start();
  }

  /** `kill -9`, and a new start on the same data, with the same faults. */
  kill(): Promise<void> {
    return this.#inTurn(async () => {
      this.note("kill -9");
      this.isUp = false;
      await this.headland.kill();
      this.count("server: kill -9");
      await this.#start();
    });
  }

  async begin(fault: Fault): Promise<void> {
    this.note(`${nameOf(fault)} begins, for ${fault.share} of all`);
    this.faults.add(fault);
    if (fault.target === DISK_FULL.target) this.disk.fill();
    else await this.#inTurn(() => this.#tellWorkers());
  }

  async end(fault: Fault): Promise<void> {
    this.note(`${nameOf(fault)} ends`);
    this.faults.delete(fault);
    if (fault.target === DISK_FULL.target) this.disk.free();
    await this.#inTurn(() => this.#tellWorkers());
  }

  count(name: string): void {
    this.hits.set(name, (this.hits.get(name) ?? 0) + 1);
  }

  note(text: string): void {
    appendFileSync(this.log, `== ${new Date().toISOString()} ${text}\n`);
  }

  /** Calls one of `PROBES` in a Worker. */
  probe(worker: string, name: string, ...args: unknown[]) {
    return this.headland.must("POST", PROBE_PATH, { worker, name, args });
  }

  async close(): Promise<void> {
    this.isUp = false;
    await this.headland.dispose();
    this.disk?.close();
  }

  get #isDiskFull(): boolean {
    return [...this.faults].some(({ target }) => target === DISK_FULL.target);
  }

  async #start(): Promise<void> {
    for (let wasFull = this.#isDiskFull; ; wasFull = this.#isDiskFull) {
      const started = this.headland.start({ command: this.#command, flags: ["--simulate-network"] });
      this.#listen(this.headland.process);
      try {
        await started;
        break;
      } catch (error) {
        if (!wasFull && !this.#isDiskFull) throw error;
        await sleep(500);
      }
    }
    this.isUp = true;
    this.note("up");
    await this.#tellWorkers();
  }

  #listen(child): void {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        if (line.startsWith(HIT_MARK)) return this.count(line.slice(HIT_MARK.length));
        if (NO_ROOM.test(line)) this.count(nameOf(DISK_FULL));
        appendFileSync(this.log, `${line}\n`);
      });
    }
    child.once("close", () => {
      if (!this.isUp || child !== this.headland.process) return;
      this.isUp = false;
      const output = this.headland.output.slice(-20_000);
      const hasCrashedFull = this.#isDiskFull && output.includes("Segmentation fault");
      if (CRASH_ON_ABORT.test(output)) this.count("server: workerd crashed on a restart");
      else if (hasCrashedFull) this.count("server: workerd crashed on a full disk");
      else this.mishaps.push(`The server stopped by itself: ${output.slice(-300).trim()}`);
      this.#inTurn(() => this.#start());
    });
  }

  async #tellWorkers(): Promise<void> {
    const told = WORKERS.map((worker) => this.probe(worker, "setFaults", [...this.faults]));
    // If it has just stopped, it is told as it starts again.
    await Promise.allSettled(told);
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#lastChange.then(change);
    this.#lastChange = done.catch(() => {});
    return done;
  }
}
