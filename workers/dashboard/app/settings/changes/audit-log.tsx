import { Link } from "@tanstack/react-router";
import type { ChangeEvent } from "#schemas/backbone";
import { useList } from "../../api/hooks.ts";
import { Card } from "../../ui/card.tsx";
import { ChoiceFilter } from "../../ui/choice-filter.tsx";
import { ListTable } from "../../ui/list-table.tsx";
import { Page } from "../../ui/page.tsx";
import { Time } from "../../ui/time.tsx";
import { useParameter } from "../../ui/use-parameter.ts";
import { actorOf, DetailsButton, FAMILIES, ScopeSelect, subjectOf } from "./event-parts.tsx";

/** An entry comes through a queue, so it can be a moment behind its change. */
const REFRESH_MS = 5000;

export function AuditLog() {
  const [type] = useParameter("type");
  const [scope] = useParameter("scope");
  const list = useList<ChangeEvent>("/v1/audit", {
    parameters: { type, scope },
    refetchInterval: REFRESH_MS,
  });

  return (
    <Page
      title="Audit log"
      about="Every change to configuration, newest first."
      actions={
        <>
          <ScopeSelect />
          <ChoiceFilter
            parameter="type"
            label="Kind of change"
            any="All changes"
            options={FAMILIES.map((family) => [family, family])}
          />
        </>
      }
    >
      <Card flush>
        <ListTable
          label="Audit log"
          stacks
          list={list}
          empty="No changes yet."
          columns={{
            Change: ({ type }) => (
              <Link
                to="."
                search={(now) => ({ ...now, type })}
                className="plain-link mono"
                title="Show only these"
              >
                {type}
              </Link>
            ),
            Subject: {
              grow: true,
              cell: (change) => (
                <>
                  {subjectOf(change)} <small>{Object.keys(change.previous ?? {}).join(", ")}</small>
                </>
              ),
            },
            By: {
              wideOnly: true,
              cell: actorOf,
            },
            Time: ({ timestamp }) => <Time time={timestamp} unit="second" />,
          }}
          actions={(change) => <DetailsButton title={change.type} of={change} />}
        />
      </Card>
    </Page>
  );
}
