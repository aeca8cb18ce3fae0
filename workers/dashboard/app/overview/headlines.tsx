import { Link } from "@tanstack/react-router";
import { EDGE_REQUESTS } from "#schemas/searches";
import { useCalculations } from "../api/queries.ts";
import { COUNTS, hitRatioOf, numberIn } from "../cache/traffic/requests.ts";
import { formatCompact, formatCount, formatPercent, plural } from "../format/numbers.ts";
import { exploreLink } from "../query/explore-link.ts";
import { useExact } from "../query/sampling.tsx";
import { rangeParameters } from "../range/range.ts";
import { errorShare, isUnwell } from "../services/figures.tsx";
import { FAILED, OF_SERVICES } from "../services/requests.ts";
import { Stat, Stats } from "../ui/stat.tsx";
import { healthOf, nameOf } from "./health.ts";
import { type Signals, sourcesLink } from "./use-signals.ts";

const UNKNOWN = "–";

const sum = <Item,>(items: Item[], of: (item: Item) => number) =>
  items.reduce((total, item) => total + of(item), 0);

/** Five figures, each of which leads to what it counts. */
export function Headlines({ range, health, alerts, issues, sources }: Signals) {
  const firing = alerts.data?.items.filter(({ state }) => state === "firing").length;
  const newIssues = issues.data?.total;
  const sent = sources.data?.items;
  const rejected = sent && sum(sent, (source) => source.rejected + source.refused);

  return (
    <Stats>
      <Link to="/alerts" className="overview-headline">
        <Stat
          label="Firing alerts"
          value={firing ?? UNKNOWN}
          tone={firing ? "danger" : "none"}
          hint={alerts.data && `of ${plural(alerts.data.items.length, "alert")}`}
        />
      </Link>
      <Link to="/issues" search={{ newSince: range.from }} className="overview-headline">
        <Stat
          label="New issues"
          value={newIssues === undefined ? UNKNOWN : formatCount(newIssues)}
          tone={newIssues ? "warning" : "none"}
          hint="or back again, and open"
        />
      </Link>
      <FailingServices range={range} health={health} />
      <HitRatio range={range} />
      <Link {...sourcesLink(range)} className="overview-headline">
        <Stat
          label="Turned away at ingest"
          value={rejected === undefined ? UNKNOWN : formatCompact(rejected)}
          tone={rejected ? "warning" : "none"}
          hint={sent && `${formatCompact(sum(sent, ({ accepted }) => accepted))} accepted`}
        />
      </Link>
    </Stats>
  );
}

/** A request can cross several services, so their shares of failures cannot be added into one. */
function FailingServices({ range, health }: Pick<Signals, "range" | "health">) {
  // An error among log lines need not mean that a request failed.
  const services = health.data ? healthOf(health.data).filter(({ basis }) => basis !== "lines") : [];
  const failing = services.filter(isUnwell).sort((a, b) => errorShare(b) - errorShare(a));
  const [worst] = failing;
  const failures = exploreLink(
    { search: `${OF_SERVICES} ${FAILED}`, groupBys: ["service"], timeframe: range },
    { display: "bar" },
  );
  const among = services.length > 0 ? `of ${plural(services.length, "service")}` : "No requests or spans";
  return (
    <Link {...failures} className="overview-headline">
      <Stat
        label="Failing services"
        value={services.length > 0 ? failing.length : UNKNOWN}
        tone={worst ? "danger" : "none"}
        hint={worst ? `${nameOf(worst)} fails ${formatPercent(errorShare(worst))}` : health.data && among}
      />
    </Link>
  );
}

function HitRatio({ range }: Pick<Signals, "range">) {
  const { data, error } = useCalculations({
    timeframe: range,
    search: EDGE_REQUESTS,
    calculations: COUNTS,
    resolution: useExact(),
  });
  const [ratio, count] = [hitRatioOf(data?.rows[0]), numberIn(data?.rows[0], "requests")];
  const about = data && data.statistics.sampleInterval > 1 ? "about " : "";
  const hint = count ? `of ${about}${formatCompact(count)} requests` : "No requests at the edge";
  return (
    <Link to="/cache" search={rangeParameters(range)} className="overview-headline">
      <Stat
        label="Cache hit ratio"
        value={ratio === undefined ? UNKNOWN : formatPercent(ratio)}
        hint={error?.message ?? (data && hint)}
      />
    </Link>
  );
}
