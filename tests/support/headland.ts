import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Holder } from "#cli/server/folder-lock";
import { end } from "#cli/server/processes";
import { breachesIn } from "../limits/platform/limits.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, "dist/cli/main.js");
export const OWNER_KEY = "test-owner-key";

/** The runtime closes an idle connection after 5 s, and on a busy machine may do so under a request. Benchmarks keep theirs. */
const NO_REUSE = process.env.VITEST ? { connection: "close" } : undefined;

export interface CallOptions {
  /** The owner's by default; null sends none. */
  key?: string | null;
  headers?: Record<string, string>;
}

export interface Reply {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: tests look into replies of every shape
  body: any;
}

export interface StartOptions {
  flags?: string[];
  env?: Record<string, string>;
  /** Runs `headland demo`, which makes its own folder inside `data`. */
  demo?: boolean;
  /** Another build of the command. By default tests run one that is held to Cloudflare's limits, and benchmarks the plain one. */
  command?: string;
}

/** Runs the `headland` command, gathering what it prints. */
export function runCommand(args: string[], env: Record<string, string> = {}, command = COMMAND) {
  const child = spawn(process.execPath, [command, ...args], {
    cwd: ROOT,
    env: { ...process.env, HEADLAND_ADMIN_KEY: OWNER_KEY, ...env },
  });
  const run = { child, output: "", exited: once(child, "exit"), closed: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      run.output += chunk;
    });
  }
  return run;
}

/** The real server, on free ports and a temporary data folder. */
export class Headland {
  readonly data = mkdtempSync(join(tmpdir(), "headland-"));
  url = "";
  edgeUrl = "";
  #run: ReturnType<typeof runCommand> | undefined;
  /** Breaches of Cloudflare's limits in the runs before this one. */
  readonly #breaches: string[] = [];

  static async start(options?: StartOptions): Promise<Headland> {
    const headland = new Headland();
    await headland.start(options);
    return headland;
  }

  /** Starts, or starts again on the same ports and data. */
  async start(options: StartOptions = {}): Promise<void> {
    const { flags = [], env, demo, command = process.env.HEADLAND_TEST_COMMAND } = options;
    this.#breaches.push(...breachesIn(this.output));
    const portOf = (url: string) => (url ? new URL(url).port : "0");
    const ports = ["--port", portOf(this.url), "--edge-port", portOf(this.edgeUrl)];
    const run = demo
      ? runCommand(["demo", ...ports, ...flags], { TMPDIR: this.data, ...env }, command)
      : runCommand(["serve", ...ports, "--data", this.data, ...flags], env, command);
    this.#run = run;
    await new Promise<void>((resolve, reject) => {
      run.child.stdout.on("data", () => run.output.includes("Stop with Ctrl-C") && resolve());
      run.closed.then(() => reject(new Error(`Headland did not start:\n${run.output}`)));
    });
    this.url = /API +(\S+)/.exec(run.output)?.[1] ?? "";
    this.edgeUrl = /(?:Edge cache|Shop) +(\S+)/.exec(run.output)?.[1] ?? "";
  }

  /** All that the current run has printed. */
  get output(): string {
    return this.#run?.output ?? "";
  }

  get process(): ChildProcess | undefined {
    return this.#run?.child;
  }

  /** The server's and workerd's processes. */
  get holder(): Holder {
    return JSON.parse(readFileSync(join(this.data, "server.json"), "utf8"));
  }

  /** Calls the API. A string or bytes go as they are, and any other body as JSON. */
  async call(method: string, path: string, body?: unknown, options: CallOptions = {}): Promise<Reply> {
    const { key = OWNER_KEY, headers } = options;
    const isJson = body !== undefined && typeof body !== "string" && !(body instanceof Uint8Array);
    const response = await fetch(this.url + path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(key !== null && { authorization: `Bearer ${key}` }),
        ...(isJson && { "content-type": "application/json" }),
        ...NO_REUSE,
        ...headers,
      },
    });
    const text = await response.text();
    const repliedJson = text !== "" && /[/+]json\b/.test(response.headers.get("content-type") ?? "");
    return {
      status: response.status,
      headers: response.headers,
      body: repliedJson ? JSON.parse(text) : text,
    };
  }

  /** Calls the API and gives the reply's body, or throws if the call was refused. */
  async must(method: string, path: string, body?: unknown, options?: CallOptions): Promise<Reply["body"]> {
    const reply = await this.call(method, path, body, options);
    if (reply.status < 300) return reply.body;
    throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}\n${this.output}`);
  }

  /** Replaces the faults of a simulated network. With none, it heals. */
  async setFaults(
    faults: { down?: string[]; cut?: string[][]; slow?: Record<string, number> } = {},
  ): Promise<void> {
    const response = await fetch(`${this.edgeUrl}/.headland/network`, {
      method: "PUT",
      headers: { authorization: `Bearer ${OWNER_KEY}` },
      body: JSON.stringify(faults),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The faults were refused: ${text}`);
  }

  /** `kill -9`, to the server and to workerd. */
  async kill(): Promise<void> {
    const { runtime } = this.holder;
    await Promise.all([this.signal("SIGKILL"), runtime && end(runtime)]);
  }

  /** Sends a signal to the server's own process, and gives its exit code. */
  async signal(signal: NodeJS.Signals): Promise<number | null> {
    this.#run?.child.kill(signal);
    return (await this.#run?.exited)?.[0] ?? null;
  }

  /** Stops the server and removes its data. Throws if it ever broke one of Cloudflare's limits. */
  async dispose(): Promise<void> {
    await this.signal("SIGTERM");
    rmSync(this.data, { recursive: true, force: true });
    const breaches = new Set([...this.#breaches, ...breachesIn(this.output)]);
    if (breaches.size > 0) throw new Error([...breaches].slice(0, 10).join("\n"));
  }
}
