import type { ServiceMap } from "#schemas/query-trace";
import { MINUTE } from "#schemas/time";
import { usePost } from "../api/hooks.ts";
import { formatCount } from "../format/numbers.ts";
import { useValueOptions } from "../query/use-value-options.ts";
import { isLive } from "../range/range.ts";
import { RangePicker } from "../range/range-picker.tsx";
import { useRange } from "../range/use-range.ts";
import { StartLink } from "../start/start-link.tsx";
import { Card } from "../ui/card.tsx";
import { ChoiceFilter } from "../ui/choice-filter.tsx";
import { Empty } from "../ui/empty.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { ParameterTabs, useTab } from "../ui/tabs.tsx";
import { useParameter } from "../ui/use-parameter.ts";
import { ServiceGraph } from "./service-graph.tsx";
import { ServiceTables } from "./service-tables.tsx";

const TABS = { map: "Map", table: "Table" };

export function ServicesPage() {
  const [range, setRange] = useRange();
  const tab = useTab("tab", TABS);
  const [dataset] = useParameter("dataset");
  const datasets = useValueOptions("dataset", "kind:span");
  const map = usePost<ServiceMap>(
    "/v1/query/service-map",
    { timeframe: range, datasets: dataset && [dataset] },
    { refetchInterval: isLive(range) && MINUTE },
  );
  const interval = map.data?.statistics.sampleInterval ?? 1;

  return (
    <Page
      title="Services"
      about="Who calls whom, from the spans of your traces."
      actions={
        <>
          <ChoiceFilter parameter="dataset" label="Dataset" options={datasets} />
          <RangePicker range={range} onChange={setRange} />
        </>
      }
    >
      <ParameterTabs label="Services" name="tab" tabs={TABS} />
      {interval > 1 && (
        <Notice tone="info">
          Estimated from about one trace in {formatCount(interval)}, so a rare call can be missing. A shorter
          range reads them all.
        </Notice>
      )}
      <Loaded query={map}>
        {(found) => {
          if (found.services.length === 0) return <NoServices />;
          if (tab === "table") return <ServiceTables map={found} range={range} />;
          return (
            <Card flush busy={map.isPlaceholderData}>
              <ServiceGraph map={found} range={range} />
            </Card>
          );
        }}
      </Loaded>
    </Page>
  );
}

function NoServices() {
  return (
    <Card>
      <Empty title="No spans in this range" action={<StartLink />}>
        The map is drawn from spans that name their service. Choose a longer range, or send some with
        OpenTelemetry.
      </Empty>
    </Card>
  );
}
