import { Link } from "@tanstack/react-router";
import { formatSearch } from "#lib/query/text/format";
import { negate } from "#lib/query/text/term";
import type { Query } from "#schemas/query";
import type { Difference, ExplainRequest, Explanation } from "#schemas/query-explore";
import { usePost } from "../../api/hooks.ts";
import { formatCount, formatPercent } from "../../format/numbers.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { FieldAction } from "../../query/field-table.tsx";
import type { Tone } from "../../ui/badge.tsx";
import { Card } from "../../ui/card.tsx";
import { Meter } from "../../ui/meter.tsx";
import { Loaded } from "../../ui/status.tsx";
import { DataTable } from "../../ui/table.tsx";
import type { View } from "../view.ts";

interface Props {
  view: View;
  read: ReturnType<typeof useExplanation>;
  /** The events that are explained. */
  selected: Query;
}

const MOST_DIFFERENCES = 12;

export const useExplanation = (request: Omit<ExplainRequest, "limit">) =>
  usePost<Explanation>("/v1/query/explain", { ...request, limit: MOST_DIFFERENCES });

const textOf = ({ filter }: Difference) => formatSearch([filter]);

export function Differences({ read, ...table }: Props) {
  return (
    <Card
      title="What sets them apart"
      about={
        read.data && `Against the other ${formatCount(read.data.baseline.count)}${sampleNote(read.data)}`
      }
      busy={read.isPlaceholderData}
      flush
    >
      <Loaded query={read}>{({ items }) => <DifferenceTable {...table} items={items} />}</Loaded>
    </Card>
  );
}

function sampleNote({ subset, baseline }: Explanation): string {
  const examined = subset.examined + baseline.examined;
  return examined < subset.count + baseline.count ? `, from a sample of ${formatCount(examined)}` : "";
}

function DifferenceTable({ view, items, selected }: Omit<Props, "read"> & { items: Difference[] }) {
  const events = (item: Difference) => (
    <Link
      {...exploreLink({ ...selected, filters: [...(selected.filters ?? []), item.filter] })}
      className="plain-link mono"
      title={textOf(item)}
    >
      {textOf(item)}
    </Link>
  );
  const actions = (item: Difference) => (
    <span className="group-cell">
      <FieldAction
        icon="filter"
        label={`Filter by ${textOf(item)}`}
        title="Filter by this"
        onClick={() => view.narrow(item.filter)}
      />
      <FieldAction
        icon="minus"
        label={`Exclude ${textOf(item)}`}
        title="Exclude"
        onClick={() => view.narrow(negate(item.filter))}
      />
      <FieldAction icon="pulse" label={`Group by ${item.key}`} onClick={() => view.groupBy(item.key)} />
    </span>
  );

  return (
    <DataTable
      label="Differences"
      rows={items}
      rowId={textOf}
      empty="Nothing is commoner among them than chance would explain. Try a selection with more events."
      columns={[
        { id: "filter", header: "Value", grow: true, cell: events },
        {
          id: "subset",
          header: "Selected",
          cell: ({ subset }) => <Share of="Selected" share={subset} tone="warning" />,
        },
        {
          id: "baseline",
          header: "Others",
          cell: ({ baseline }) => <Share of="Others" share={baseline} tone="info" />,
        },
        { id: "actions", header: "Actions", hideHeader: true, cell: actions },
      ]}
    />
  );
}

function Share({ of, share, tone }: { of: string; share: number; tone: Tone }) {
  return (
    <span className="outlier-share">
      <span className="wide-only" aria-hidden="true">
        <Meter label={of} value={share} tone={tone} />
      </span>
      <span className="numeric">{formatPercent(share)}</span>
    </span>
  );
}
