import "./saving.css";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import type { SavedQuery } from "#schemas/saved-query";
import { useChanges, useList } from "../../api/hooks.ts";
import { anyExploreLink } from "../../query/explore-link.ts";
import { namesOf, searchOf } from "../../query/question.ts";
import { isAdmin, useIdentity } from "../../session/session.ts";
import { ConfirmDialog, Dialog } from "../../ui/dialog.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Form } from "../../ui/form.tsx";
import { Icon } from "../../ui/icons.tsx";
import { NameField } from "../../ui/name-field.tsx";
import { Popover } from "../../ui/popover.tsx";
import { ShowMore } from "../../ui/show-more.tsx";
import { Loaded } from "../../ui/status.tsx";

export const PATH = "/v1/queries";

export const useSavedQueries = () => useList<SavedQuery>(PATH, { parameters: { limit: MAX_PAGE_ITEMS } });

export function SavedQueries() {
  const changes = useChanges(PATH);
  const [doomed, setDoomed] = useState<SavedQuery>();
  const [renamed, setRenamed] = useState<SavedQuery>();
  const stopRenaming = () => setRenamed(undefined);
  return (
    <>
      <Popover
        label="Saved queries"
        button={
          <>
            <Icon name="star" />
            <span className="wide-only">Saved queries</span>
          </>
        }
      >
        {(close) => <Choices onOpen={close} onRename={setRenamed} onDelete={setDoomed} />}
      </Popover>
      {renamed && (
        <Dialog title={`Rename ${renamed.name}`} onClose={stopRenaming}>
          <Form
            submit="Rename"
            cancel={stopRenaming}
            action={({ text }) => changes.update(renamed.id, { name: text("name") }).then(stopRenaming)}
          >
            <NameField defaultValue={renamed.name} />
          </Form>
        </Dialog>
      )}
      {doomed && (
        <ConfirmDialog
          verb="Delete"
          subject={doomed.name}
          consequence="It goes for everyone in this environment. Links to it keep working."
          action={() => changes.remove(doomed.id)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

interface ChoicesProps {
  onOpen(): void;
  onRename(saved: SavedQuery): void;
  onDelete(saved: SavedQuery): void;
}

function Choices({ onOpen, onRename, onDelete }: ChoicesProps) {
  const list = useSavedQueries();
  const mayChange = isAdmin(useIdentity());
  return (
    <div className="saved-queries">
      <Loaded query={list}>
        {(items) =>
          items.length === 0 ? (
            <Empty title="No saved queries">
              {mayChange ? "Choose Save, then Save the query," : "An admin can save one"} to keep it for the
              whole team.
            </Empty>
          ) : (
            <ul>
              {items
                .toSorted((a, b) => a.name.localeCompare(b.name))
                .map((saved) => (
                  <li key={saved.id}>
                    <Link
                      {...anyExploreLink(saved.query, {
                        tab: saved.query.view === "events" ? undefined : "chart",
                      })}
                      onClick={onOpen}
                    >
                      <span className="clip">{saved.name}</span>
                      <small className="mono clip">{summaryOf(saved)}</small>
                    </Link>
                    {mayChange && (
                      <button
                        type="button"
                        className="button quiet small"
                        aria-label={`Rename ${saved.name}`}
                        onClick={() => onRename(saved)}
                      >
                        Rename
                      </button>
                    )}
                    {mayChange && (
                      <button
                        type="button"
                        className="button quiet square"
                        aria-label={`Delete ${saved.name}`}
                        onClick={() => onDelete(saved)}
                      >
                        <Icon name="trash" />
                      </button>
                    )}
                  </li>
                ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore list={list} />
    </div>
  );
}

function summaryOf({ query }: SavedQuery): string {
  const search = searchOf(query);
  const what = query.view === "events" ? "events" : namesOf(query).join(", ");
  return [what, query.groupBys?.length && `by ${query.groupBys.join(", ")}`, search && `where ${search}`]
    .filter(Boolean)
    .join(" ");
}
