import { DurableObject } from "cloudflare:workers";
import { isRunningOut, overdueSince, renew, wakeBy } from "#lib/alarm";
import { Deliveries } from "#lib/backbone/deliveries";
import { withDeadline } from "#lib/deadline";
import { noteFault, noteLag } from "#lib/journal/note";
import { migrate } from "#lib/object-schema";
import { type QueueBinding, type QueueMessage, SUBSCRIPTIONS } from "#schemas/backbone";
import { SYSTEM_TENANT } from "#schemas/journal";
import { LAG_NOTED_MS } from "#schemas/limits";
import type { OutboxService } from "#schemas/rpc/outbox";

export interface OutboxBindings extends Record<QueueBinding, Queue<QueueMessage>> {
  DB: D1Database;
}

const SCHEMA = "CREATE TABLE tickets (id INTEGER PRIMARY KEY AUTOINCREMENT, expires_at INTEGER NOT NULL)";

/** Longer than any D1 transaction, which is cut off at 30 s. */
const TICKET_MS = 60_000;
/** How often D1 is looked at while a commit may be under way, or after a fault. */
const POLL_MS = 2000;
/** How long a queue that stalls may hold up the others. What it was given is sent again. */
const SEND_MS = 3000;

/** The most that a queue takes in one call. */
const BATCH_MESSAGES = 100;

/**
 * Carries rows of D1's `outbox` table to their queues, again and again until each is finished or dead.
 * All it stores is a ticket for each commit that may be under way. With none, and no row owed, it sleeps.
 */
export class Outbox extends DurableObject<OutboxBindings> implements OutboxService {
  readonly #sql = this.ctx.storage.sql;
  #sendingSince: number | undefined;
  #nextLookAt = 0;

  constructor(ctx: DurableObjectState, env: OutboxBindings) {
    super(ctx, env);
    migrate(ctx.storage, "outbox", [SCHEMA]);
  }

  async arm(): Promise<number> {
    const now = Date.now();
    const insert = "INSERT INTO tickets (expires_at) VALUES (?) RETURNING id";
    const { id } = this.#sql.exec<{ id: number }>(insert, now + TICKET_MS).one();
    await wakeBy(this.ctx.storage, now + POLL_MS);
    return id;
  }

  async flush(ticket?: number): Promise<void> {
    if (ticket !== undefined) this.#sql.exec("DELETE FROM tickets WHERE id = ?", ticket);
    await wakeBy(this.ctx.storage, Date.now());
  }

  async overdueMs(): Promise<number> {
    const { storage } = this.ctx;
    const since =
      this.#sendingSince ?? (await storage.getAlarm()) ?? (await new Deliveries(this.env.DB).nextDue());
    return overdueSince(storage, since ?? Infinity);
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    // Tickets are counted before D1 is read, so the last look comes after the last of them has run out.
    this.#sql.exec("DELETE FROM tickets WHERE expires_at <= ?", Date.now());
    const isArmed = this.#sql.exec("SELECT 1 FROM tickets LIMIT 1").toArray().length > 0;
    let next = isArmed ? Date.now() + POLL_MS : Number.POSITIVE_INFINITY;
    this.#sendingSince ??= Date.now();
    try {
      const deliveries = new Deliveries(this.env.DB);
      const due = await deliveries.takeDue(Date.now(), BATCH_MESSAGES);
      await Promise.all([this.#send(due), due.length > 0 && this.#noteLag(deliveries)]);
      next = Math.min(next, (await deliveries.nextDue()) ?? next);
      this.#sendingSince = undefined;
    } catch (error) {
      noteFault("queues", "The outbox could not send, and will try again.", error);
      next = Date.now() + POLL_MS;
    }
    if (Number.isFinite(next)) await wakeBy(this.ctx.storage, Math.max(next, Date.now()));
  }

  /** A late message is sent again and again, so there is no need to look unless some are due. */
  async #noteLag(deliveries: Deliveries): Promise<void> {
    const now = Date.now();
    if (now < this.#nextLookAt) return;
    this.#nextLookAt = now + LAG_NOTED_MS;
    noteLag(
      "queues",
      "Messages are late.",
      (await deliveries.backlog(now, SYSTEM_TENANT.workspace)).overdueMs,
    );
  }

  async #send(rows: { id: string; consumer: string }[]): Promise<void> {
    // A consumer that this version does not know is left to the backbone's, which dead-letters it.
    const byQueue = Map.groupBy(
      rows,
      ({ consumer }) => SUBSCRIPTIONS.get(consumer)?.queue ?? "BACKBONE_QUEUE",
    );
    await Promise.all(
      [...byQueue].map(([queue, rows]) => {
        const sent = this.env[queue].sendBatch(
          rows.map(({ id, consumer }) => ({ body: { version: 1, delivery: id, consumer } })),
        );
        return withDeadline(sent, SEND_MS, `Sending to ${queue}`);
      }),
    );
  }
}
