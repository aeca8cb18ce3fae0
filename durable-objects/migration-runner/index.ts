import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import type { ConfigBindings } from "#lib/config/reader";
import type { IssueBindings } from "#lib/errors/bindings";
import { noteFault } from "#lib/journal/note";
import type { RunnerService } from "#lib/migration/protocol";
import { newRunState, type RunState, show, speakerOf } from "#lib/migration/state";
import type { StepResult } from "#lib/migration/step";
import { migrations } from "#lib/migration/table";
import type { MigrationBindings } from "#lib/migration/targets/index";
import { refuseNewer } from "#lib/object-schema";
import { Problem, settle } from "#lib/problem";
import type { Shards } from "#lib/stores/shards";
import type { Tenant } from "#schemas/common";
import type { StepMessage } from "#schemas/migration";
import { DAY, SECOND } from "#schemas/time";
import { release } from "./release.ts";
import { Roster } from "./roster.ts";
import { Run } from "./run.ts";
import { compareNow, verify } from "./verify.ts";

export interface RunnerEnv extends MigrationBindings, ConfigBindings, IssueBindings {
  MIGRATIONS_QUEUE: Queue<StepMessage>;
}

/** How often the shards are looked at: while events come, once they have not for a while, and with nothing to feed. */
const TICK_MS = { busy: SECOND / 2, quiet: 2 * SECOND, resting: DAY };
const QUIET_AFTER_MS = 30 * SECOND;

/** Whether the side that notifies has yet to change, after a switch either way. No pause holds that up. */
const isHandingOver = ({ state: { migration, mirrored }, isFeeding }: Run) =>
  isFeeding && mirrored !== undefined && mirrored.speaker !== speakerOf(migration);

/**
 * Runs one migration. D1 says what is wanted, and this keeps how far it has got. The steps themselves are taken by
 * queue consumers, and the alarm gives out again whatever a queue or a restart has lost.
 */
export abstract class Runner<Env extends RunnerEnv> extends DurableObject<Env> implements RunnerService {
  readonly #duties = new Roster(this.env);
  #run: Run | undefined;
  #busyAt = Date.now();

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    refuseNewer(ctx.storage, "migration runner");
    const state = ctx.storage.kv.get<RunState>("state");
    if (state && state.version !== 1) throw new Error("This migration was started by a newer Headland.");
    this.#run = state && this.#open(state);
  }

  /** Nothing once the environment has been deleted. */
  protected abstract shardsOf(tenant: Tenant): Promise<Shards | undefined>;

  refresh(tenant: Tenant, id: string) {
    return settle(async () => {
      const run = await this.#read(tenant, id);
      const shards = run && isHandingOver(run) && (await this.shardsOf(tenant));
      if (run && shards) await this.#duties.afresh("configuration", run, shards);
      if (!run || (run.isFeeding && !run.state.migration.paused)) return;
      await run.until(() => run.isIdle && this.#duties.isIdle);
      await this.#tick(run);
    });
  }

  show(tenant: Tenant, id: string) {
    return settle(async () => show((await this.#look(tenant, id)).run.state, Date.now()));
  }

  compare(tenant: Tenant, id: string) {
    return settle(async () => {
      const { run, shards } = await this.#look(tenant, id);
      await compareNow(run, shards, this.#duties);
      return show(run.state, Date.now());
    });
  }

  verify(tenant: Tenant, id: string, afresh: boolean) {
    return settle(async () => {
      const { run, shards } = await this.#look(tenant, id);
      if (run.isFeeding) await verify(run, shards, this.#duties, afresh);
    });
  }

  async claim(message: StepMessage) {
    return this.#run?.claim(message);
  }

  async report(message: StepMessage, result: StepResult): Promise<void> {
    const run = this.#run;
    if (!run) return;
    this.#busyAt = Date.now();
    run.record(message, result);
    await run.dispatch();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    const run = this.#run;
    if (!run) return;
    await this.#tick(run).catch((error) =>
      noteFault("migrations", "A migration could not go on, and will try again.", error, run.state.migration),
    );
    if (this.#run) await this.ctx.storage.setAlarm(Date.now() + this.#tickMs(run));
  }

  #tickMs({ state, isFeeding }: Run): number {
    const isOver = state.isDeleted || !state.migration.active;
    if (isOver ? state.isReleased : !isFeeding) return TICK_MS.resting;
    return Date.now() < this.#busyAt + QUIET_AFTER_MS ? TICK_MS.busy : TICK_MS.quiet;
  }

  async #tick(run: Run): Promise<void> {
    const { state } = run;
    const shards = await this.shardsOf(state.migration);
    state.isDeleted ||= !shards;
    if (state.isDeleted || !state.migration.active) return this.#windUp(run, shards);
    if (!shards || !run.isFeeding) return;
    if (state.migration.paused)
      return isHandingOver(run) ? this.#duties.startDue(run, shards, ["configuration"]) : undefined;
    await run.watch(shards);
    this.#duties.startDue(run, shards);
    await run.dispatch();
  }

  async #windUp(run: Run, shards: Shards | undefined): Promise<void> {
    await run.dispatch();
    if (!run.isIdle || !this.#duties.isIdle) return;
    await release(run, shards, this.env);
    if (!run.state.isReleased || !run.state.isDeleted || this.#run !== run) return;
    this.#run = undefined;
    await this.ctx.storage.deleteAll();
  }

  /** The migration, with its shards as they stand. */
  async #look(tenant: Tenant, id: string): Promise<{ run: Run; shards: Shards }> {
    const [run, shards] = [await this.#read(tenant, id), await this.shardsOf(tenant)];
    if (!run || !shards || run.state.isDeleted) throw new Problem(404, `There is no migration ${id}.`);
    run.state.retentionDays = shards.environment.retentionDays;
    if (run.isFeeding) await run.watch(shards).then(() => run.dispatch());
    return { run, shards };
  }

  async #read({ workspace, environment }: Tenant, id: string): Promise<Run | undefined> {
    const [row] = await migrations.where(this.env.DB, { workspace, environment, id });
    this.#run ??= row && this.#open(newRunState(row.document, 0));
    const run = this.#run;
    if (!run || (row && row.revision <= run.state.revision)) return run;
    run.adopt(row);
    this.#busyAt = Date.now();
    await wakeBy(this.ctx.storage, Date.now());
    return run;
  }

  #open(state: RunState): Run {
    const run: Run = new Run(
      state,
      () => this.#run === run && this.ctx.storage.kv.put("state", state),
      this.env.MIGRATIONS_QUEUE,
    );
    return run;
  }
}
