import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Calculated } from "../api/queries.ts";
import { Sparkline } from "../charts/sparkline.tsx";
import { formatCount } from "../format/numbers.ts";
import { exploreLink } from "../query/explore-link.ts";
import { Sampling } from "../query/sampling.tsx";
import { type Range, rangeParameters } from "../range/range.ts";
import { ErrorShare, errorShare, formatLatency, formatRate } from "../services/figures.tsx";
import { BASES, FAILED, OF_SERVICES } from "../services/requests.ts";
import { searchFor, tracesLink } from "../traces/links.ts";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/status.tsx";
import { DataTable } from "../ui/table.tsx";
import { type Health, healthOf, nameOf } from "./health.ts";
import type { Signals } from "./use-signals.ts";

export function ServicesCard({ range, health }: Signals) {
  return (
    <Card
      flush
      title="Services"
      about={health.data && <Caveats {...health.data} />}
      actions={
        <Link to="/services" search={rangeParameters(range)}>
          Service map
        </Link>
      }
      busy={health.isPlaceholderData}
    >
      <Loaded query={health}>{(result) => <ServiceTable services={healthOf(result)} range={range} />}</Loaded>
    </Card>
  );
}

function Caveats(result: Calculated) {
  const { rows, totalGroups } = result;
  return (
    <>
      {totalGroups > rows.length && `The busiest ${rows.length} of ${formatCount(totalGroups)}. `}
      <Sampling of={result} />
    </>
  );
}

function ServiceTable({ services, range }: { services: Health[]; range: Range }) {
  const eventsOf = ({ service }: Health) => (service === null ? "-service:*" : searchFor({ service }));
  const requestsOf = (row: Health) => ({
    search: `${eventsOf(row)} ${OF_SERVICES} ${BASES[row.basis]}`,
    timeframe: range,
  });
  const latencyOf = (row: Health) =>
    exploreLink(
      { ...requestsOf(row), calculations: [{ operator: "heatmap", key: "duration" }] },
      { display: "heatmap" },
    );

  return (
    <DataTable<Health>
      label="Services"
      rows={services}
      rowId={({ service }) => JSON.stringify(service)}
      initialSort={{ id: "errors", desc: true }}
      empty="No service sent anything in this range. Choose a longer one."
      columns={[
        {
          id: "service",
          header: "Service",
          grow: true,
          sortBy: nameOf,
          cell: (row) => (
            <>
              <Link {...exploreLink({ search: eventsOf(row), timeframe: range })} className="plain-link">
                <strong>{nameOf(row)}</strong>
              </Link>{" "}
              {row.basis === "lines" && <small>by its log lines</small>}
            </>
          ),
        },
        {
          id: "rate",
          header: "Rate",
          numeric: true,
          sortBy: ({ rate }) => rate,
          cell: (row) => (
            <Link {...exploreLink(requestsOf(row), { display: "line" })} className="plain-link">
              <Figure values={row.series.count} label="Requests">
                {formatRate(row.rate)}
              </Figure>
            </Link>
          ),
        },
        {
          id: "errors",
          header: "Errors",
          numeric: true,
          sortBy: errorShare,
          cell: (row) => (
            <Link
              {...(row.basis === "spans"
                ? tracesLink(eventsOf(row), range, { show: "failed" })
                : exploreLink({ search: `${requestsOf(row).search} ${FAILED}`, timeframe: range }))}
              className="plain-link"
            >
              <Figure values={row.series.errors} label="Failures" color="level-error">
                <ErrorShare traffic={row} />
              </Figure>
            </Link>
          ),
        },
        {
          id: "p50",
          header: "p50",
          numeric: true,
          wideOnly: true,
          sortBy: ({ p50 }) => p50,
          cell: (row) =>
            row.p50 === null ? (
              "–"
            ) : (
              <Link {...latencyOf(row)} className="plain-link">
                {formatLatency(row.p50)}
              </Link>
            ),
        },
        {
          id: "p95",
          header: "p95",
          numeric: true,
          sortBy: ({ p95 }) => p95,
          cell: (row) =>
            row.p95 === null ? (
              "–"
            ) : (
              <Link {...latencyOf(row)} className="plain-link">
                <Figure values={row.series.p95} label="p95 latency">
                  {formatLatency(row.p95)}
                </Figure>
              </Link>
            ),
        },
      ]}
    />
  );
}

interface FigureProps {
  values: (number | null)[];
  label: string;
  color?: string;
  children: ReactNode;
}

function Figure({ children, ...sparkline }: FigureProps) {
  return (
    <span className="overview-figure">
      <Sparkline {...sparkline} width={120} />
      <span>{children}</span>
    </span>
  );
}
