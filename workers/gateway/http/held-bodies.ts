import { LRUCache } from "lru-cache";
import { Allowance } from "#lib/allowance";
import { type Chunks, gathered, type Hold } from "#lib/formats/body/bytes";
import { Problem } from "#lib/problem";
import { HELD_BODIES } from "#schemas/limits";

/** Requests share an isolate's 128 MB, so the bodies that they hold in memory share this. */
const inAll = new Allowance(HELD_BODIES.bytes);
const STRANGERS = "";
const byWorkspace = new LRUCache<string, Allowance>({ max: 1000 });

interface Share {
  workspace: string;
  bytes: number;
  releases: ((() => void) | undefined)[];
}

const shares = new WeakMap<Request, Share>();

const limitsOf = (workspace: string) => HELD_BODIES[workspace === STRANGERS ? "ofStrangers" : "ofWorkspace"];

/** Counts what a request holds against its workspace, until `releaseBody`. */
export function countBody(request: Request, workspace = STRANGERS): void {
  shares.set(request, { workspace, bytes: limitsOf(workspace).uncountedBytes, releases: [] });
}

export function releaseBody(request: Request): void {
  for (const release of shares.get(request)?.releases ?? []) release?.();
}

export const holdsShare = (request: Request) => Boolean(shares.get(request)?.releases.length);

/** It throws a 429 if other requests hold too much. Of several forms of one body, the largest counts. */
export const holdOf =
  (request: Request): Hold =>
  (bytes) => {
    const share = shares.get(request);
    if (!share || bytes <= share.bytes) return;
    const own = byWorkspace.get(share.workspace) ?? new Allowance(limitsOf(share.workspace).bytes);
    byWorkspace.set(share.workspace, own);
    share.bytes = bytes;
    share.releases = [own, inAll].map((allowance) => allowance.take(bytes, request));
    if (!share.releases.includes(undefined)) return;
    releaseBody(request);
    throw new Problem(429, "Too many large bodies are being read at once. Send it again.", { retryAfter: 1 });
  };

/** Passes on chunks that will stay in memory until the request is answered, the first `most` bytes of them at least. */
export const held = (request: Request, chunks: Chunks, most?: number) =>
  gathered(chunks, holdOf(request), most);
