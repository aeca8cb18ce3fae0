import { Pacemaker } from "#durable-objects/heartbeat/index";
import { JournalKeeper } from "#durable-objects/journal/index";
import type { Background } from "#lib/background";
import { toBatch } from "#lib/columns/builder";
import type { NewEvent } from "#schemas/event";
import { SYSTEM_TENANT } from "#schemas/journal";
import type { Env } from "./env.ts";
import { takeIn } from "./ingest.ts";

/** By the path that every event takes, less the guard that keeps senders out. */
async function storeOwn(env: Env, ctx: Background, events: NewEvent[], identity?: string): Promise<void> {
  await takeIn(env, ctx, SYSTEM_TENANT, toBatch(events), { identity, now: Date.now() });
}

/** The install's journal, joined to the system dataset. */
export class Journal extends JournalKeeper<Env> {
  protected async store(events: NewEvent[], identity: string) {
    await storeOwn(this.env, this.ctx, events, identity);
    // Whatever went wrong may have cost the heartbeat its alarm, and a look at it sets that again.
    this.ctx.waitUntil(this.env.HEARTBEAT.getByName("install").status().catch(console.warn));
  }
}

/** The install's heartbeat, joined to the system dataset. */
export class Heartbeat extends Pacemaker<Env> {
  protected store(events: NewEvent[]) {
    return storeOwn(this.env, this.ctx, events);
  }
}
