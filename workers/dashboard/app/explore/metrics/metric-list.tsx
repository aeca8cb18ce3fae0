import { Link } from "@tanstack/react-router";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import type { MetricInfo } from "#schemas/metric-query";
import { useList } from "../../api/hooks.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { usualOperators } from "../../query/metric-units.ts";
import { StartLink } from "../../start/start-link.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/card.tsx";
import { Empty } from "../../ui/empty.tsx";
import { ShowMore } from "../../ui/show-more.tsx";
import { Loaded } from "../../ui/status.tsx";
import { DataTable } from "../../ui/table.tsx";
import { TextFilter } from "../../ui/text-filter.tsx";
import { Ago } from "../../ui/time.tsx";
import type { View } from "../view.ts";

export function MetricList({ view: { range, parameters } }: { view: View }) {
  const text = parameters.metric?.toLowerCase() ?? "";
  const list = useList<MetricInfo>("/v1/metrics", {
    parameters: { ...range, limit: MAX_PAGE_ITEMS },
    keepPrevious: true,
  });

  function link(metric: MetricInfo) {
    const calculations = usualOperators(metric).map((operator) => ({ operator, key: metric.name }));
    return (
      <Link
        {...exploreLink({ calculations, timeframe: range }, { tab: "metrics" })}
        className="plain-link mono"
      >
        {metric.name}
      </Link>
    );
  }

  const find = <TextFilter parameter="metric" label="Find a metric" isLive />;
  const none = (
    <Empty title="No metrics in this range" action={<StartLink />}>
      An OpenTelemetry SDK sends its metrics here with no more setting up than its traces need.
    </Empty>
  );
  return (
    <Card title="Choose a metric" actions={find} flush busy={list.isPlaceholderData}>
      <Loaded query={list}>
        {(metrics) => (
          <DataTable
            label="Metrics"
            rows={metrics.filter(({ name }) => name.toLowerCase().includes(text))}
            rowId={({ name }) => name}
            empty={metrics.length > 0 ? "No metric has that in its name." : none}
            columns={[
              { id: "name", header: "Name", sortBy: ({ name }) => name, cell: link },
              {
                id: "about",
                header: "Description",
                grow: true,
                wideOnly: true,
                cell: ({ description }) => <span className="muted">{description}</span>,
              },
              {
                id: "type",
                header: "Type",
                sortBy: ({ type }) => type,
                cell: ({ type }) => <Badge>{type}</Badge>,
              },
              { id: "unit", header: "Unit", wideOnly: true, cell: ({ unit }) => unit },
              {
                id: "seen",
                header: "Last seen",
                numeric: true,
                wideOnly: true,
                sortBy: ({ lastSeen }) => lastSeen,
                cell: ({ lastSeen }) => <Ago time={lastSeen} />,
              },
            ]}
          />
        )}
      </Loaded>
      <ShowMore list={list} />
    </Card>
  );
}
