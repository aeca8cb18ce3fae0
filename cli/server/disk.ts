import { statfs } from "node:fs/promises";
import type { DiskSpace } from "#schemas/health";
import { library } from "./miniflare.ts";

/** A service binding that tells how full a folder's disk is, which a Worker cannot find out. */
export function diskService(folder: string): () => Promise<Response> {
  return async () => {
    const { bavail, blocks, bsize } = await statfs(folder);
    return library.Response.json({
      freeBytes: bavail * bsize,
      totalBytes: blocks * bsize,
    } satisfies DiskSpace);
  };
}
