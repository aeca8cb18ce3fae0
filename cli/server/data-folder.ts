import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorCode, Failure } from "../failure.ts";
import { isNewerRelease, VERSION } from "../version.ts";
import { diskIsFull, FolderFiles } from "./folder-files.ts";
import { FolderLock, LOCAL_KEY_FILE } from "./folder-lock.ts";
import { markOf } from "./processes.ts";

const FORMAT_VERSION = 1;

export const DEFAULT_DATA_FOLDER = ".headland";

/** `install.json`: what lasts from one start to the next, apart from the Workers' own state. */
interface Install {
  version: number;
  /** The version of Headland that last ran on it. */
  release?: string;
  ownerKeyHash?: string;
  /** The network on which the cache was filled; "local" if absent. */
  network?: string;
}

/** The folder that holds all state, held by one process at a time. */
export class DataFolder {
  readonly path: string;
  readonly #files: FolderFiles;
  readonly #lock: FolderLock;

  private constructor(path: string) {
    this.path = path;
    this.#files = new FolderFiles(path);
    this.#lock = new FolderLock(this.#files);
  }

  /** Takes the folder until this process exits, and ends any runtime that a killed server left on it. */
  static async open(path: string): Promise<DataFolder> {
    const folder = new DataFolder(resolve(path));
    try {
      folder.#refuseNewer();
      mkdirSync(folder.state, { recursive: true, mode: 0o700 });
      await folder.#lock.take();
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      if (errorCode(error) === "ENOSPC") throw diskIsFull(folder.path);
      throw new Failure(
        `Cannot use ${folder.path} as the data folder (${errorCode(error)}). Pick another with --data.`,
      );
    }
    process.once("exit", () => folder.#lock.release());
    return folder;
  }

  /** Where Miniflare keeps D1, KV, R2 and the Durable Objects. */
  get state(): string {
    return join(this.path, "state");
  }

  /** A file with a key that acts as the owner for as long as this server runs. */
  get localKeyFile(): string {
    return join(this.path, LOCAL_KEY_FILE);
  }

  get install(): Install {
    return this.#files.read<Install>("install.json") ?? { version: FORMAT_VERSION };
  }

  /** What the credentials of migrations are encrypted with, unless `HEADLAND_CREDENTIALS_KEY` gives that. */
  get credentialsKey(): string {
    const file = join(this.path, "credentials.key");
    if (!existsSync(file)) this.#files.write("credentials.key", randomBytes(32).toString("hex"));
    return readFileSync(file, "utf8").trim();
  }

  saveOwnerKeyHash(ownerKeyHash: string): void {
    this.#files.write("install.json", JSON.stringify({ ...this.install, ownerKeyHash }));
  }

  /** From here on an older Headland refuses the folder, without opening anything else in it. */
  saveRelease(): void {
    if (this.install.release === VERSION) return;
    this.#files.write("install.json", JSON.stringify({ ...this.install, release: VERSION }));
  }

  saveNetwork(network: string): void {
    this.#files.write("install.json", JSON.stringify({ ...this.install, network }));
  }

  saveLocalKey(key: string): void {
    this.#files.write(LOCAL_KEY_FILE, key);
  }

  /** Notes the runtime's process, so that the next start can end it if this one is killed. */
  noteRuntime(pid: number): void {
    this.#lock.note({ runtime: markOf(pid) });
  }

  /** Notes the API's address, by which other commands on this machine find it. */
  noteUrl(url: string): void {
    this.#lock.note({ url });
  }

  #refuseNewer(): void {
    const { version, release } = this.install;
    if (version <= FORMAT_VERSION && !isNewerRelease(release)) return;
    throw new Failure(
      `${this.path} was written by a newer Headland (${release ?? `format ${version}`}), and this is ${VERSION}. Upgrade, or pick another folder with --data.`,
    );
  }
}
