import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Miniflare, MiniflareOptions } from "miniflare";
import type { DataFolder } from "./data-folder.ts";
import { library } from "./miniflare.ts";
import { useV8Flags } from "./v8-flags.ts";

export interface Runtime {
  miniflare: Miniflare;
  /** Resolves if workerd ends, with its exit code or signal. */
  ended: Promise<string>;
}

/** Starts workerd on a data folder, with nothing that calls out. */
export async function startRuntime(folder: DataFolder, options: MiniflareOptions): Promise<Runtime> {
  let onEnd: (cause: string) => void;
  const ended = new Promise<string>((resolve) => {
    onEnd = resolve;
  });
  let unnoted: unknown;
  // Miniflare does not expose its child, but Node announces each one.
  const onChild = (message: unknown) => {
    const { process: child } = message as { process: ChildProcess };
    child.once("spawn", () => {
      if (!child.spawnfile.includes("workerd") || child.pid === undefined) return;
      try {
        folder.noteRuntime(child.pid);
      } catch (error) {
        // Unnoted, it could outlive a killed server and never be ended.
        unnoted = error;
        child.kill("SIGKILL");
      }
      child.once("exit", (code, signal) => onEnd(signal ?? `exit code ${code}`));
    });
  };
  subscribe("child_process", onChild);
  useV8Flags();
  const miniflare = new library.Miniflare({
    ...options,
    cf: false,
    host: "127.0.0.1",
    port: 0,
    defaultPersistRoot: folder.state,
  });
  try {
    await miniflare.ready;
    return { miniflare, ended };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw unnoted ?? error;
  } finally {
    unsubscribe("child_process", onChild);
  }
}
