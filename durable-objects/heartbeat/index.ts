import { DurableObject } from "cloudflare:workers";
import { isRunningOut, renew, wakeBy } from "#lib/alarm";
import { beat } from "#lib/health/beat";
import { checkProcessor, type HealthBindings } from "#lib/health/processor";
import { migrate } from "#lib/object-schema";
import { originOnly } from "#schemas/channel";
import type { NewEvent } from "#schemas/event";
import type { Beat, HeartbeatStatus, NewHeartbeat } from "#schemas/heartbeat";
import type { HeartbeatService } from "#schemas/rpc/monitoring";
import { MINUTE, parseSpan } from "#schemas/time";

const SETTING = "setting";
type Setting = NewHeartbeat & { last?: Beat };

/** Beats from its alarm while an address is set. The setting is kept here, so that it can be read while D1 is down. */
export abstract class Pacemaker<Env extends HealthBindings>
  extends DurableObject<Env>
  implements HeartbeatService
{
  readonly #kv = this.ctx.storage.kv;

  protected abstract store(events: NewEvent[]): Promise<void>;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, "heartbeat", []);
  }

  async status(): Promise<HeartbeatStatus> {
    const setting = this.#setting;
    if (!setting) return { url: null, every: null, last: null };
    // The platform gives up on an alarm that keeps failing, as on a full disk.
    await wakeBy(this.ctx.storage, nextAfter(setting));
    return { url: originOnly(setting.url), every: setting.every, last: setting.last ?? null };
  }

  async set(setting: NewHeartbeat): Promise<HeartbeatStatus> {
    this.#kv.put(SETTING, setting);
    await this.ctx.storage.setAlarm(Date.now());
    return this.status();
  }

  async clear(): Promise<void> {
    this.#kv.delete(SETTING);
    await this.ctx.storage.deleteAlarm();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    const setting = this.#setting;
    if (!setting) return;
    await wakeBy(this.ctx.storage, nextAfter(setting));
    const last = await beat(setting.url, await checkProcessor(this.env), (events) => this.store(events));
    const current = this.#setting;
    if (current?.url === setting.url) this.#kv.put(SETTING, { ...current, last });
  }

  get #setting(): Setting | undefined {
    return this.#kv.get(SETTING);
  }
}

const nextAfter = ({ every }: Setting) => Date.now() + (parseSpan(every) ?? MINUTE);
