import { systemClock, within } from "#lib/clock";
import { NODE_TIMEOUT_MS, SHORT_WAIT_MS } from "#schemas/limits";
import { noteSetback } from "../../journal/note.ts";
import type { Answer, Ask, Hit, Miss, MissCause } from "../node/protocol.ts";
import { type NodePlace, nodeName, nodePlace } from "../place.ts";
import type { Context } from "./context.ts";
import { patienceMs } from "./origin.ts";
import { Ticket } from "./ticket.ts";
import type { Visit } from "./visit.ts";

/** Fills that a request waits for in turn, when each is purged or proves to be for another variant. */
const MAX_WAITS = 3;

/** A node that is only overloaded answers within this. Going round it sooner would overload the origin too. */
const SILENCE_MS = 2 * NODE_TIMEOUT_MS;

export interface Answered {
  answer: Hit | Miss;
  waitedOn?: MissCause;
}

/** The node has not answered in time, though it may yet. */
export interface Unanswered {
  detail: "node-unavailable" | "range";
  /** It never rejects, and may never settle. */
  late: Promise<Hit | undefined>;
}

/** Asks the visit's node, and waits for the fills that it points to. */
export async function consult(context: Context, visit: Visit, ask: Ask): Promise<Answered | Unanswered> {
  const { topology, suspects } = context;
  const place = nodePlace(visit.zone, visit.region, ask.url);
  const name = nodeName(place);
  const giveUp = (detail: Unanswered["detail"], asking: Promise<Answer>): Unanswered => {
    const late = asking.then((answer) => release(context, visit, place, answer), noAnswer);
    context.waitUntil(late);
    return { detail, late };
  };
  try {
    let asking = context.lookups.ask(topology, place, ask);
    let answer = await within(
      systemClock,
      suspects.has(name, Date.now()) ? SHORT_WAIT_MS : NODE_TIMEOUT_MS,
      asking,
    );
    if (!answer) {
      noteSetback(
        "cache",
        "A cache node is slow to answer, so the origin is asked too.",
        `${visit.url.hostname}: timed out`,
        visit.zone,
      );
      const note = (late?: Answer) => (late ? suspects.clear(name) : suspects.add(name, Date.now()));
      context.waitUntil(within(systemClock, SILENCE_MS, asking).then(note, noAnswer));
      return giveUp("node-unavailable", asking);
    }
    suspects.clear(name);
    let waitedOn: MissCause | undefined;
    for (let waits = 1; answer.type === "wait"; waits++) {
      waitedOn ??= answer.cause;
      // The fill may take all the origins' time, and then some to be stored.
      const waitMs = patienceMs(visit.zone) + NODE_TIMEOUT_MS;
      asking = topology.node(place).join(place, answer.fill, { ...ask, mayWait: waits < MAX_WAITS }, waitMs);
      // Someone who seeks in a film should not wait for all of it to be stored.
      answer = await within(
        systemClock,
        visit.asksFarRange ? SHORT_WAIT_MS : waitMs + NODE_TIMEOUT_MS,
        asking,
      );
      if (!answer) return giveUp(visit.asksFarRange ? "range" : "node-unavailable", asking);
    }
    return { answer, waitedOn };
  } catch (error) {
    noteSetback(
      "cache",
      "A request goes to its origin without the cache.",
      `${visit.url.hostname}: ${error}`,
      visit.zone,
    );
    return { detail: "node-unavailable", late: Promise.resolve(undefined) };
  }
}

const noAnswer = () => undefined;

/** A late answer may open a fill, and others would wait for it. */
function release(context: Context, visit: Visit, place: NodePlace, late: Answer): Hit | undefined {
  if (late.type !== "wait" && late.fill) new Ticket(context, visit, place, late.fill).abandon("failed");
  return late.type === "hit" ? late : undefined;
}
