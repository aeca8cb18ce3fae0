import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { IssueDetail, IssueSample } from "#schemas/issue";
import { useList } from "../../api/hooks.ts";
import { useClock } from "../../format/clock.ts";
import { FieldTable } from "../../query/field-table.tsx";
import { objectsIn, textIn } from "../../traces/fields.ts";
import { eventLink, traceLink } from "../../traces/links.ts";
import { Card } from "../../ui/card.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Select } from "../../ui/fields.tsx";
import { Icon } from "../../ui/icons.tsx";
import { Failure, Loading, Notice } from "../../ui/status.tsx";
import { ParameterTabs, useTab } from "../../ui/tabs.tsx";
import { useParameter } from "../../ui/use-parameter.ts";
import { ISSUES_PATH } from "../summary.tsx";
import { Breadcrumbs } from "./breadcrumbs.tsx";
import { Stacks } from "./stacks.tsx";

/** One of an issue's events in full, and a choice of the others that it keeps. */
export function Samples({ issue }: { issue: IssueDetail }) {
  const [asked, setAsked] = useParameter("sample");
  const listed = useList<IssueSample>(`${ISSUES_PATH}/${issue.id}/samples`);
  const clock = useClock();
  // A busy issue's samples turn over in seconds, and the one that is being read must stay.
  const [held, hold] = useState(issue.sample);
  const known = new Map([held ?? [], listed.data ?? []].flat().map((each) => [each.event.id, each]));
  const samples = [...known.values()].sort((a, b) => b.event.timestamp - a.event.timestamp);
  const sample = known.get(asked ?? held?.event.id ?? "") ?? samples[0];

  if (asked && listed.isPending) return <Loading />;
  if (!sample)
    return (
      <Card>
        <Empty title="No event of this issue is stored">
          They have passed retention, or were deleted. The counts stay.
        </Empty>
      </Card>
    );
  if (sample !== held) hold(sample);
  const { event } = sample;
  const traceId = textIn(event, "traceId");

  return (
    <Card
      title="Sample"
      actions={
        <>
          <Select
            aria-label="Sample"
            value={event.id}
            onChange={({ target }) => setAsked(target.value, { replace: true })}
            options={samples.map(({ event: { id, timestamp } }) => [
              id,
              `${clock.dayAndTime(timestamp, "second")}${timestamp === issue.firstSeen ? " (first)" : ""}`,
            ])}
          />
          <CopyButton label="Copy a link" text={addressWith("sample", event.id)} />
          <Link {...eventLink(event)} className="button">
            Nearby events
          </Link>
          {traceId && (
            <Link
              {...traceLink(traceId, { span: textIn(event, "spanId"), at: event.timestamp })}
              className="button"
            >
              <Icon name="trace" />
              Open the trace
            </Link>
          )}
        </>
      }
    >
      <div className="stack">
        <Failure error={listed.error} retry={listed.refetch} />
        {asked && asked !== event.id && (
          <Notice tone="info">The linked event is no longer among the samples, so this is the latest.</Notice>
        )}
        <Sample key={event.id} sample={sample} />
      </div>
    </Card>
  );
}

function addressWith(name: string, value: string): string {
  const url = new URL(location.href);
  url.searchParams.set(name, value);
  return url.href;
}

function Sample({ sample }: { sample: IssueSample }) {
  const crumbs = objectsIn(sample.event, "breadcrumbs");
  const tabs = { stack: "Stack", breadcrumbs: `Breadcrumbs (${crumbs.length})`, fields: "Fields" };
  const tab = useTab("tab", tabs);
  return (
    <>
      <ParameterTabs label="Sample" name="tab" tabs={tabs} />
      {tab === "stack" && <Stacks sample={sample} />}
      {tab === "breadcrumbs" && <Breadcrumbs crumbs={crumbs} errorAt={sample.event.timestamp} />}
      {tab === "fields" && <FieldTable event={sample.event} />}
    </>
  );
}
