import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "../failure.ts";
import { DEFAULT_DATA_FOLDER } from "./data-folder.ts";
import { type Holder, LOCAL_KEY_FILE, LOCK_FILE } from "./folder-lock.ts";
import { isRunning } from "./processes.ts";

export interface LocalServer {
  url: string;
  /** Acts as the owner for as long as the server runs. */
  key: string;
}

/** The server that is running on a data folder, or on the default one in or above the working directory. */
export function findLocalServer(data?: string): LocalServer | undefined {
  if (data !== undefined) return serverOn(data);
  for (let folder = resolve(); ; folder = dirname(folder)) {
    const found = join(folder, DEFAULT_DATA_FOLDER);
    const server = isOwn(join(found, LOCK_FILE)) ? serverOn(found) : undefined;
    if (server || folder === dirname(folder)) return server;
  }
}

/** Anyone can put a folder in /tmp, whose address would then be sent this user's logs and `HEADLAND_KEY`. */
function isOwn(file: string): boolean {
  try {
    const { uid } = statSync(file);
    return uid === (process.getuid?.() ?? uid);
  } catch {
    return false;
  }
}

function serverOn(data: string): LocalServer | undefined {
  try {
    const { server, url }: Holder = JSON.parse(readFileSync(join(data, LOCK_FILE), "utf8"));
    // A killed server leaves its files behind, and another program may have its port by now.
    if (url === undefined || !isRunning(server)) return undefined;
    return { url, key: readFileSync(join(data, LOCAL_KEY_FILE), "utf8") };
  } catch (error) {
    if (errorCode(error) !== undefined || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
