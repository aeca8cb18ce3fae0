import type { Clock } from "#lib/clock";
import type { Body, Budget, Removal } from "#lib/edge/node/protocol";
import type { Contents, EntryStore, Listed, NewEntry, NodeState, NodeStore } from "#lib/edge/node/store";
import type { AppliedPurge, Indexed, PendingStore } from "#lib/purge/pending";
import { covers } from "#lib/purge/position";
import { matcherOf } from "#lib/purge/selector";
import type { Position, PurgeKey, Selector } from "#schemas/purge";

type Row = Omit<Listed, "isReserved"> & Contents & { reservedAt: number | null };

const GRACE_MS = 5000;

const sizeOf = (body: Body) => (body instanceof Uint8Array ? body.byteLength : body.size);
const listed = ({ head: _head, body: _body, reservedAt, ...row }: Row): Listed => ({
  ...row,
  isReserved: reservedAt !== null,
});

/** An entry counts as the size of its body. A sweep is given one entry a page. */
class MemoryEntries implements EntryStore {
  readonly rows = new Map<number, Row>();
  budget: Budget = { bytes: 0, reserveBytes: 0 };
  isFull = false;
  readonly #discard: (body: Body) => void;
  #lastId = 0;

  constructor(discard: (body: Body) => void) {
    this.#discard = discard;
  }

  get usage(): Budget {
    const usage = { bytes: 0, reserveBytes: 0 };
    for (const { body, reservedAt } of this.rows.values()) {
      usage[reservedAt === null ? "bytes" : "reserveBytes"] += sizeOf(body);
    }
    return usage;
  }

  variantsOf(url: string): Listed[] {
    return this.#where((row) => row.url === url).reverse();
  }

  contents(id: number): Contents {
    const { head, body } = this.#row(id);
    return { head, body };
  }

  insert(entry: NewEntry): number {
    const id = ++this.#lastId;
    const body = entry.body instanceof Uint8Array ? entry.body : { id: entry.body.id, size: entry.body.size };
    this.rows.set(id, { ...entry, body, id, invalidatedAt: null, reservedAt: null });
    return id;
  }

  remove(id: number): void {
    this.#discard(this.#row(id).body);
    this.rows.delete(id);
  }

  markStale({ id }: Indexed, tick: number, invalidatedAt: number): void {
    Object.assign(this.#row(id), { tick, invalidatedAt });
  }

  idsAfter(after: number, limit: number): number[] {
    const rows = this.#where(({ id, reservedAt }) => id > after && reservedAt === null);
    return rows.slice(0, limit).map(({ id }) => id);
  }

  setReserved(id: number, at: number | null): void {
    this.#row(id).reservedAt = at;
  }

  longestReserved(): number | undefined {
    const reserved = [...this.rows.values()].filter(({ reservedAt }) => reservedAt !== null);
    return reserved.sort((a, b) => Number(a.reservedAt) - Number(b.reservedAt))[0]?.id;
  }

  unshelved(limit: number): Listed[] {
    return this.#where(({ reservedAt, body }) => reservedAt !== null && body instanceof Uint8Array).slice(
      0,
      limit,
    );
  }

  replaceBody({ id }: Listed, body: Body): void {
    this.#discard(this.#row(id).body);
    this.#row(id).body = body;
  }

  *find(selector: Selector): Generator<Indexed[]> {
    for (const { id } of this.#where(matcherOf(selector))) yield this.#where((row) => row.id === id);
  }

  #where(holds: (row: Row) => boolean): Listed[] {
    return [...this.rows.values()].filter(holds).map(listed);
  }

  #row(id: number): Row {
    const row = this.rows.get(id);
    if (!row) throw new Error(`There is no entry ${id}.`);
    return row;
  }
}

class MemoryPurges implements PendingStore {
  readonly removals: (Removal & { url: string })[] = [];
  readonly #rows = new Map<number, AppliedPurge & { isSwept: boolean }>();

  add(applied: AppliedPurge): void {
    this.#save(applied, false);
  }

  noteMatch(applied: AppliedPurge, url: string): void {
    this.#save(applied, false);
    this.removals.unshift({ url, purge: applied.purge.id, soft: applied.purge.soft, at: applied.arrivedAt });
  }

  markSwept(applied: AppliedPurge): void {
    this.#save(applied, true);
  }

  unswept(): AppliedPurge[] {
    return [...this.#rows.values()].filter(({ isSwept }) => !isSwept);
  }

  count({ source, seq }: PurgeKey): number | null | undefined {
    const row = [...this.#rows.values()].find(({ purge }) => purge.source === source && purge.seq === seq);
    return row && (row.isSwept ? row.matched : null);
  }

  release(position: Position): void {
    for (const [tick, { purge, isSwept }] of this.#rows)
      if (isSwept && covers(position, purge)) this.#rows.delete(tick);
  }

  #save({ purge, tick, arrivedAt, matched }: AppliedPurge, isSwept: boolean): void {
    this.#rows.set(tick, { purge, tick, arrivedAt, matched, isSwept });
  }
}

/** A node's storage without a runtime. It outlives a restart: give it to a new `Node`. */
export class MemoryNodeStore implements NodeStore {
  /** Stands for the node's part of R2. */
  readonly bodies = new Map<string, Uint8Array>();
  readonly entries = new MemoryEntries((body) => {
    if (!(body instanceof Uint8Array)) this.garbage.add(body.id, this.#clock.now() + GRACE_MS);
  });
  readonly pending = new MemoryPurges();
  readonly garbage = {
    add: (bodyId: string, dueAt: number) => void this.#dueAt.set(bodyId, dueAt),
    reclaim: (bodyId: string, now: number) =>
      (this.#dueAt.get(bodyId) ?? now) > now && this.#dueAt.delete(bodyId),
  };
  readonly shelf = {
    put: async (bodyId: string, bytes: Uint8Array) => void this.bodies.set(bodyId, bytes),
    get: async (bodyId: string) => this.bodies.get(bodyId),
  };
  readonly #clock: Clock;
  readonly #dueAt = new Map<string, number>();
  #state: NodeState | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  transaction<T>(work: () => T): T {
    return work();
  }

  loadState(): NodeState | undefined {
    return this.#state;
  }

  saveState(state: NodeState): void {
    this.#state = state;
  }

  removalsOf(url: string): Removal[] {
    return this.pending.removals.filter((removal) => removal.url === url);
  }

  /** Deletes the bodies that are due, as the alarm does. */
  collectGarbage(): void {
    for (const [bodyId, dueAt] of this.#dueAt) {
      if (dueAt > this.#clock.now()) continue;
      this.bodies.delete(bodyId);
      this.#dueAt.delete(bodyId);
    }
  }
}
