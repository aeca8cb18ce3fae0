import type { StoredEvent } from "#schemas/event";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import type { Surroundings as Lines } from "#schemas/query-explore";
import { usePost } from "../../api/hooks.ts";
import { useAnswered } from "../../query/use-answered.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/status.tsx";
import type { View } from "../view.ts";
import { EventLine } from "./event-line.tsx";

const STEP = 25;
const EVERYTHING = "all";
const SOURCES = ["service", "host", "host.name", "traceId", "requestId"];

/** The fields that the lines can be made to share with an event. */
export const scopesOf = (event: StoredEvent) => [...SOURCES.filter((name) => name in event), EVERYTHING];

/** What came just before and after an event, whatever the search. */
export function Surroundings({ event, view }: { event: StoredEvent; view: View }) {
  const scopes = scopesOf(event);
  const scope = scopes.find((each) => each === view.parameters.around) ?? EVERYTHING;
  const counts = {
    before: Number(view.parameters.before) || STEP,
    after: Number(view.parameters.after) || STEP,
  };
  const filters = scope === EVERYTHING ? [] : [{ key: scope, operation: "eq", value: event[scope] }];
  const read = usePost<Lines>("/v1/query/around", {
    id: event.id,
    timestamp: event.timestamp,
    filters,
    ...counts,
  });
  const answered = useAnswered(scope, read);
  const close = () =>
    view.change({ around: undefined, before: undefined, after: undefined }, { replace: true });

  const more = (lines: Lines, side: "before" | "after", label: string) =>
    lines[side].length === counts[side] &&
    counts[side] < MAX_PAGE_ITEMS && (
      <button
        type="button"
        className="button quiet small"
        onClick={() =>
          view.change(
            { [side]: String(Math.min(counts[side] + 2 * STEP, MAX_PAGE_ITEMS)) },
            { replace: true },
          )
        }
      >
        {label}
      </button>
    );

  return (
    <Dialog title="Surrounding lines" wide onClose={close}>
      <div className="spread">
        <Segments
          legend="Lines of the same"
          hideLegend
          options={Object.fromEntries(
            scopes.map((name) => [name, name === EVERYTHING ? "Everything" : `Same ${name}`]),
          )}
          value={scope}
          onChange={(around) => view.change({ around }, { replace: true })}
        />
        <button type="button" className="button" onClick={close}>
          Close
        </button>
      </div>
      <Loaded query={read}>
        {(lines) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <div className="panel surroundings" tabIndex={0} aria-busy={read.isPlaceholderData}>
            {more(lines, "before", "Earlier lines")}
            <ol key={answered}>
              {[...lines.before, lines.event, ...lines.after].map((line) => (
                <li
                  key={line.id}
                  ref={line.id === event.id ? centre : undefined}
                  className="event-line event-row"
                  data-level={line.level}
                  aria-current={line.id === event.id}
                >
                  <EventLine event={line} view={view} />
                </li>
              ))}
            </ol>
            {more(lines, "after", "Later lines")}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Scrolls the list alone. `scrollIntoView` would move the page behind the dialog too. */
function centre(line: HTMLElement | null): void {
  const list = line?.closest(".surroundings");
  if (line && list) list.scrollTop = line.offsetTop - list.clientHeight / 2;
}
