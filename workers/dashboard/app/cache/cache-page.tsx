import { EDGE_REQUESTS } from "#schemas/searches";
import { rangeParameters } from "../range/range.ts";
import "./cache.css";
import { Link } from "@tanstack/react-router";
import type { Zone } from "#schemas/zone";
import { useList } from "../api/hooks.ts";
import { useCalculations } from "../api/queries.ts";
import { formatCount } from "../format/numbers.ts";
import { Sampling, useExact } from "../query/sampling.tsx";
import { RangePicker } from "../range/range-picker.tsx";
import { useRange } from "../range/use-range.ts";
import { isAdmin, useIdentity } from "../session/session.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Empty } from "../ui/empty.tsx";
import { ListTable } from "../ui/list-table.tsx";
import { Page } from "../ui/page.tsx";
import { Failure } from "../ui/status.tsx";
import { HitRatio } from "./traffic/hit-ratio.tsx";
import { COUNTS, numberIn } from "./traffic/requests.ts";
import { NewZoneButton } from "./zone-settings/new-zone.tsx";
import { ZONES_PATH, zoneLink } from "./zones.ts";

export function CachePage() {
  const mayEdit = isAdmin(useIdentity());
  const [range, setRange] = useRange("-24h");
  const zones = useList<Zone>(ZONES_PATH);
  const traffic = useCalculations({
    timeframe: range,
    search: EDGE_REQUESTS,
    calculations: COUNTS,
    groupBys: ["zone"],
    resolution: useExact(),
  });
  const rowOf = ({ id }: Zone) => traffic.data?.rows.find((row) => row.zone === id);

  return (
    <Page
      title="Cache"
      about={
        <>
          A zone puts the cache in front of a site's origin. <Sampling of={traffic.data} />
        </>
      }
      actions={
        <>
          <RangePicker range={range} onChange={setRange} />
          {mayEdit && <NewZoneButton />}
        </>
      }
    >
      <Failure error={traffic.error} retry={traffic.refetch} />
      <Card flush>
        <ListTable
          label="Zones"
          list={zones}
          empty={
            <Empty title="No zones yet">
              {mayEdit ? "Make" : "Ask an admin to make"} a zone with your site's host and its origin's
              address, then send its visitors to the edge.
            </Empty>
          }
          columns={{
            Zone: (zone) => (
              <div className="cluster">
                <Link {...zoneLink(zone.id, undefined, rangeParameters(range))} className="plain-link">
                  <strong>{zone.name}</strong>
                </Link>
                {zone.passThrough && <Badge tone="warning">pass-through</Badge>}
              </div>
            ),
            Hosts: { grow: true, wideOnly: true, cell: ({ hosts }) => hosts.join(", ") },
            Origin: {
              wideOnly: true,
              cell: ({ origins }) => <span className="mono">{origins[0]?.url}</span>,
            },
            Requests: {
              numeric: true,
              cell: (zone) => traffic.data && formatCount(numberIn(rowOf(zone), "requests")),
            },
            "Hit ratio": (zone) => <HitRatio row={rowOf(zone)} />,
          }}
        />
      </Card>
    </Page>
  );
}
