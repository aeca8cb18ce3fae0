import { Link } from "@tanstack/react-router";
import type { TracedReceipt } from "#schemas/purge-history";
import { formatCount, formatDuration, plural } from "../../format/numbers.ts";
import { traceLink } from "../../traces/links.ts";
import { Badge } from "../../ui/badge.tsx";
import { RowsTable } from "../../ui/list-table.tsx";
import { Meter } from "../../ui/meter.tsx";
import { Loaded, Notice } from "../../ui/status.tsx";
import { Time } from "../../ui/time.tsx";
import { placeOf, type ZoneProps } from "../zones.ts";
import { doorOf, matchedOf, useReceipt } from "./purges.ts";

/** A purge's receipt, which fills in as each region confirms. */
export function Receipt({ zone, id }: ZoneProps & { id: string }) {
  return (
    <Loaded query={useReceipt(zone, id)}>
      {(receipt) => (
        <div className="stack">
          <Notice tone={receipt.status === "complete" ? "success" : "info"}>{progressOf(receipt)}</Notice>
          {receipt.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
          <Confirmations {...receipt} />
          <p className="muted">
            By {receipt.actor.name}, <Time time={receipt.createdAt} unit="second" /> · {doorOf(receipt.via)} ·{" "}
            <TraceLink {...receipt} />
          </p>
        </div>
      )}
    </Loaded>
  );
}

export function TraceLink({ traceId, createdAt }: Pick<TracedReceipt, "traceId" | "createdAt">) {
  return <Link {...traceLink(traceId, { at: createdAt })}>Trace</Link>;
}

function progressOf(receipt: TracedReceipt): string {
  const { regions, confirmedMs, soft } = receipt;
  if (receipt.status === "pending") {
    const confirmed = regions.filter(({ status }) => status === "complete").length;
    return `${confirmed} of ${plural(regions.length, "region")} confirmed. The purge is saved, and goes on if you leave.`;
  }
  const matched = matchedOf(receipt);
  const took = confirmedMs === null ? "" : ` in ${formatDuration(confirmedMs)}`;
  const reached = matched
    ? ` ${plural(matched, "stored response")} ${soft ? "marked stale" : "removed"}.`
    : "";
  return `Purged everywhere${took}.${reached}`;
}

function Confirmations({ regions }: TracedReceipt) {
  const slowest = Math.max(1, ...regions.map(({ executedMs }) => executedMs ?? 0));
  return (
    <div className="panel">
      <RowsTable
        label="Regions"
        rows={regions}
        rowId={({ region }) => region}
        empty="No regions."
        columns={{
          Region: { grow: true, cell: ({ region }) => placeOf(region) },
          Confirmed: ({ status, executedMs }) =>
            status === "pending" ? (
              <Badge tone="warning" dot>
                waiting
              </Badge>
            ) : (
              <div className="cache-share">
                <Meter value={(executedMs ?? 0) / slowest} tone="success" label="Time beside the slowest" />
                {executedMs === null ? "yes" : formatDuration(executedMs)}
              </div>
            ),
          Matched: { numeric: true, cell: ({ matched }) => (matched === null ? "…" : formatCount(matched)) },
        }}
      />
    </div>
  );
}
