import { linkSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, Failure } from "../failure.ts";

export const diskIsFull = (folder: string) =>
  new Failure(`The disk that holds ${folder} is full. Make room, and start again.`);

/** The small files at the top of a data folder. None is ever seen half written. */
export class FolderFiles {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** A file's JSON, or undefined if there is no such file. */
  read<T>(name: string): T | undefined {
    const file = join(this.path, name);
    try {
      return JSON.parse(readFileSync(file, "utf8"));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      if (error instanceof SyntaxError) throw new Failure(`${file} is damaged. Remove it and start again.`);
      throw error;
    }
  }

  write(name: string, text: string): void {
    renameSync(this.#draft(text), join(this.path, name));
  }

  /** Writes a file unless its name is taken, and says whether it did. */
  create(name: string, text: string): boolean {
    const draft = this.#draft(text);
    try {
      linkSync(draft, join(this.path, name));
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      throw error;
    } finally {
      rmSync(draft);
    }
  }

  remove(name: string): void {
    rmSync(join(this.path, name), { force: true });
  }

  #draft(text: string): string {
    const file = join(this.path, `draft.${process.pid}`);
    try {
      writeFileSync(file, text, { mode: 0o600, flush: true });
    } catch (error) {
      rmSync(file, { force: true });
      throw errorCode(error) === "ENOSPC" ? diskIsFull(this.path) : error;
    }
    return file;
  }
}
