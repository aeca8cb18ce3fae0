import { LRUCache } from "lru-cache";
import type { Background } from "#lib/background";
import type { Clock } from "#lib/clock";
import { Problem } from "#lib/problem";
import { MAX_LANE_LAG_MS } from "#schemas/limits";
import { Lane } from "./lane.ts";

/** Amounts of one kind of work, in its own unit. `schemas/limits.ts` says what happens beyond each. */
export interface LaneLimits {
  aPass: number;
  backlog: number;
  inAll: number;
}

/**
 * Shares a thread among workspaces, each with a lane. The runtime finishes all that it can before it looks at
 * its sockets, timers and alarms, so work that is begun as it arrives leaves the queue out of sight, and
 * everyone else behind it. Here each lane begins a little work in one pass of the event loop. The rest waits in
 * order, where it can be measured and refused. Nothing is held while a body arrives or a commit is awaited, and
 * no CPU time is measured.
 */
export class Lanes {
  readonly #what: string;
  readonly #limits: LaneLimits;
  readonly #clock: Clock;
  readonly #lanes = new LRUCache<string, Lane>({ max: 1000 });

  /** `what` names the work in a refusal. */
  constructor(what: string, limits: LaneLimits, clock: Clock) {
    this.#what = what;
    this.#limits = limits;
    this.#clock = clock;
  }

  /** Throws a 429 if a workspace is too far behind to take on more. */
  checkRoom(workspace: string): void {
    const lane = this.#lanes.get(workspace);
    if (!lane || lane.size === 0) return;
    const busy = [...this.#lanes.values()].filter(({ size }) => size > 0);
    const total = busy.reduce((sum, { size }) => sum + size, 0);
    const isOverShare = total >= this.#limits.inAll && lane.size >= total / busy.length;
    const isBehind = lane.size >= this.#limits.backlog && lane.waitedMs >= MAX_LANE_LAG_MS;
    if (!isOverShare && !isBehind) return;
    throw new Problem(
      429,
      `This workspace's ${this.#what} are arriving faster than Headland can take them.`,
      {
        retryAfter: 1,
      },
    );
  }

  /** Resolves when some work may begin. */
  turn(workspace: string, size: number, background: Background): Promise<void> {
    const lane = this.#lanes.get(workspace) ?? new Lane(this.#clock, this.#limits.aPass);
    this.#lanes.set(workspace, lane);
    return lane.turn(size, background);
  }
}
