import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { REVISION_NAME, readWorkspace } from "#lib/config/mirrored";
import type { ConfigBindings } from "#lib/config/reader";
import { noteFault } from "#lib/journal/note";
import { randomHex } from "#lib/secrets";
import type { MirrorVitals } from "#schemas/health";
import { Ledger } from "./ledger.ts";

/** KV takes one write a second to a name, and every pass writes the revision. */
const PASS_INTERVAL_MS = 1000;
/** These keep a pass short, and within the 1,000 operations that an invocation may make on KV or D1. */
const WORKSPACES_A_PASS = 200;
const WRITES_A_PASS = 300;

/** A write that got no answer may land after a later one. So its name is written again, this often and for this long. */
const LATE_WRITES = { everyMs: 5000, forMs: 60_000 };

interface Write {
  name: string;
  workspace: string;
  /** Undefined deletes the name. */
  value: string | undefined;
  isNew: boolean;
}

/**
 * The only writer of configuration to KV, which has no compare-and-set. It is told which workspace changed,
 * never how, and makes KV match D1 as it is now. So repeated and reordered messages cannot do harm, and a
 * renamed or deleted thing leaves nothing behind.
 */
export class ConfigMirror extends DurableObject<ConfigBindings> {
  readonly #ledger = new Ledger(this.ctx.storage);
  #nextPassAt = 0;
  /** Since when it has been known to be behind, with no pass that succeeded. */
  #tryingSince: number | undefined;

  /** Once this returns, the mirror keeps trying until KV has caught up. */
  async refresh(workspace: string): Promise<void> {
    this.#ledger.markStale(workspace);
    await this.#schedule();
  }

  async vitals(): Promise<MirrorVitals> {
    const staleWorkspaces = this.#ledger.stale(WORKSPACES_A_PASS).length;
    if (staleWorkspaces > 0) {
      // Its alarm may have been dropped while it could not start or write.
      this.#tryingSince ??= Date.now();
      await this.#schedule();
    }
    return { staleWorkspaces, overdueMs: Date.now() - (this.#tryingSince ?? Date.now()) };
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    if (Date.now() >= this.#nextPassAt) {
      this.#tryingSince ??= Date.now();
      await this.#pass().catch((error) =>
        noteFault("config", "The KV mirror is behind, and will try again.", error),
      );
      this.#nextPassAt = Date.now() + PASS_INTERVAL_MS;
    }
    if (this.#ledger.stale(1).length > 0) await this.#schedule();
    else if (this.#ledger.hasDoubts) await wakeBy(this.ctx.storage, Date.now() + LATE_WRITES.everyMs);
  }

  #schedule(): Promise<void> {
    return wakeBy(this.ctx.storage, Math.max(Date.now(), this.#nextPassAt));
  }

  /** A workspace or a name that fails holds up no other. The first failure is thrown once all have been tried. */
  async #pass(): Promise<void> {
    this.#ledger.reopenDoubts(Date.now());
    const stale = this.#ledger.stale(WORKSPACES_A_PASS);
    const failures: unknown[] = [];
    const unfinished = new Set<string>();
    const fail = (error: unknown, owed: { workspace: string }[]): Write[] => {
      failures.push(error);
      for (const { workspace } of owed) unfinished.add(workspace);
      return [];
    };

    const differences = await Promise.all(
      stale.map((entry) => this.#compare(entry.workspace).catch((error) => fail(error, [entry]))),
    );
    // A revocation must not wait behind new keys, which D1 can serve meanwhile.
    const writes = differences.flat().sort((a, b) => Number(a.isNew) - Number(b.isNew));
    // A host that moved between workspaces comes twice. Its last write is the one that stands.
    for (const same of Map.groupBy(writes.slice(0, WRITES_A_PASS), ({ name }) => name).values())
      await this.#write(same.at(-1) as Write).catch((error) => fail(error, same));
    await this.env.CONFIG.put(REVISION_NAME, randomHex(8));

    for (const { workspace } of writes.slice(WRITES_A_PASS)) unfinished.add(workspace);
    for (const entry of stale) if (!unfinished.has(entry.workspace)) this.#ledger.markCurrent(entry);
    if (failures.length > 0) throw failures[0];
    this.#tryingSince = undefined;
  }

  async #compare(workspace: string): Promise<Write[]> {
    const wanted = await readWorkspace(this.env.DB, workspace);
    const writes: Write[] = [];
    for (const [name, written] of this.#ledger.written(workspace)) {
      if (written === null) this.#ledger.doubt(name, workspace, Date.now() + LATE_WRITES.forMs);
      if (written !== wanted.get(name))
        writes.push({ name, workspace, value: wanted.get(name), isNew: false });
      wanted.delete(name);
    }
    for (const [name, value] of wanted) writes.push({ name, workspace, value, isNew: true });
    return writes;
  }

  async #write({ name, workspace, value }: Write): Promise<void> {
    this.#ledger.record(name, workspace, null);
    if (value === undefined) {
      await this.env.CONFIG.delete(name);
      this.#ledger.forget(name);
    } else {
      await this.env.CONFIG.put(name, value);
      this.#ledger.record(name, workspace, value);
    }
  }
}
