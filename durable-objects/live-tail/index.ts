import { DurableObject } from "cloudflare:workers";
import { mayStillRead } from "#lib/access/standing";
import { isRunningOut, renew } from "#lib/alarm";
import { noteFault } from "#lib/journal/note";
import { refuseNewer } from "#lib/object-schema";
import { Problem } from "#lib/problem";
import { type Actor, actor } from "#schemas/common";
import { MAX_TAILS, TAIL_RECHECK_MS } from "#schemas/limits";
import { TAIL_EXPIRED } from "#schemas/query-explore";
import { SECOND } from "#schemas/time";

export interface TailBindings {
  LIVE_TAILS: DurableObjectNamespace<LiveTail>;
}

/** What a socket keeps through hibernation. */
interface Attachment {
  version: 1;
  until: number;
  actor: Actor;
}

const NORMAL_CLOSURE = 1000;
const POLICY_VIOLATION = 1008;
const RETRY_MS = 5 * SECOND;

/** Holds an environment's live tails. Their sockets hibernate: it wakes only to pass events on, or to end one. */
export class LiveTail extends DurableObject<{ DB: D1Database }> {
  /** Messages wait on one check together, which keeps them in order. */
  readonly #checks = new WeakMap<WebSocket, { at: number; passed: Promise<boolean> }>();

  constructor(ctx: DurableObjectState, env: { DB: D1Database }) {
    super(ctx, env);
    refuseNewer(ctx.storage, "live tail");
  }

  /** Takes a socket for the watcher whose `id`, `until` and `actor` are in the address. */
  override async fetch(request: Request): Promise<Response> {
    if (this.#open().length >= MAX_TAILS) {
      const detail = `This environment already has ${MAX_TAILS} live tails open.`;
      return new Problem(429, detail, { retryAfter: 10 }).toResponse();
    }
    const parameters = new URL(request.url).searchParams;
    const { 0: client, 1: server } = new WebSocketPair();
    this.ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
    this.ctx.acceptWebSocket(server, [parameters.get("id") ?? ""]);
    server.serializeAttachment({
      version: 1,
      until: Number(parameters.get("until")),
      actor: actor.parse(JSON.parse(parameters.get("actor") ?? "")),
    } satisfies Attachment);
    await this.#arm();
    return new Response(null, { status: 101, webSocket: client });
  }

  /** Sends a watcher a message if it is still there and may still read, and says whether it did. */
  async deliver(id: string, message: string): Promise<boolean> {
    const [socket] = this.#open(id);
    if (!socket) return false;
    const mayRead = await this.#mayRead(socket);
    if (socket.readyState !== WebSocket.READY_STATE_OPEN) return false;
    if (mayRead) socket.send(message);
    else socket.close(POLICY_VIOLATION, "The key or member may no longer read.");
    return mayRead;
  }

  /** A client has nothing to say but `ping`, which is answered without waking this object. */
  override webSocketMessage(): void {}

  override async webSocketClose(socket: WebSocket): Promise<void> {
    socket.close(NORMAL_CLOSURE);
    await this.#arm();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    if (isRunningOut(info)) return renew(this.ctx);
    try {
      for (const socket of this.#open().filter((socket) => attachmentOf(socket).until <= Date.now())) {
        socket.close(TAIL_EXPIRED, "This live tail has run its time. Connect again.");
      }
      await this.#arm();
    } catch (error) {
      noteFault("tail", "Live tails that have run their time could not be closed.", error);
      await this.ctx.storage.setAlarm(Date.now() + RETRY_MS);
    }
  }

  #mayRead(socket: WebSocket): Promise<boolean> {
    const now = Date.now();
    const last = this.#checks.get(socket);
    if (last && now < last.at + TAIL_RECHECK_MS) return last.passed;
    const passed = mayStillRead(this.env.DB, attachmentOf(socket).actor, now);
    this.#checks.set(socket, { at: now, passed });
    return passed;
  }

  #open(id?: string): WebSocket[] {
    return this.ctx.getWebSockets(id).filter(({ readyState }) => readyState === WebSocket.READY_STATE_OPEN);
  }

  #arm(): Promise<void> {
    const next = Math.min(...this.#open().map((socket) => attachmentOf(socket).until));
    return Number.isFinite(next) ? this.ctx.storage.setAlarm(next) : this.ctx.storage.deleteAlarm();
  }
}

function attachmentOf(socket: WebSocket): Attachment {
  return socket.deserializeAttachment();
}
