import "./outliers.css";
import { Link } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import type { Criteria } from "#schemas/query";
import { useClock } from "../../format/clock.ts";
import { formatNumber, plural } from "../../format/numbers.ts";
import { formatOfField } from "../../query/display.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { bothOf, searchOf } from "../../query/question.ts";
import { between } from "../../range/range.ts";
import { Icon } from "../../ui/icons.tsx";
import type { View } from "../view.ts";
import { boundsOf, type FieldArea } from "./area.ts";
import { Differences, useExplanation } from "./differences.tsx";
import { Examples } from "./examples.tsx";

interface Props {
  view: View;
  area: FieldArea;
  /** The heatmap's own filters. */
  heatmap: Criteria;
}

/** What sets the events in an area of a heatmap apart from the rest of it, and some of those events. */
export function Outliers({ view, area, heatmap }: Props) {
  const clock = useClock();
  const { key, low, high } = area;
  const format = formatOfField(key) ?? formatNumber;
  const search = bothOf(view.search, searchOf(heatmap));
  const subset = { timeframe: between(area.from, area.to), filters: boundsOf(area) };
  const selected = { ...subset, search };
  const read = useExplanation({
    timeframe: view.range,
    search,
    // An event without the field is not on the heatmap, so it is no part of the comparison.
    filters: [{ key, operation: "exists" }],
    subset,
  });

  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: "nearest" }), []);

  return (
    <>
      <div ref={top} className="spread outliers-heading">
        <h2>
          {read.data && !read.isPlaceholderData ? plural(read.data.subset.count, "event") : "Events"} with{" "}
          {key} of {format(low)} to {format(high)} <small>{clock.span(area.from, area.to)}</small>
        </h2>
        <div className="cluster">
          <Link {...exploreLink(selected, { order: key })} className="button small">
            See them all
          </Link>
          <button type="button" className="button small" onClick={() => view.setRange(subset.timeframe)}>
            Zoom to this time
          </button>
          <button
            type="button"
            className="button small square"
            aria-label="Clear the selection"
            onClick={() => view.change({ area: undefined })}
          >
            <Icon name="close" />
          </button>
        </div>
      </div>
      <div className="outliers">
        <Differences view={view} read={read} selected={selected} />
        <Examples selected={selected} field={key} format={format} />
      </div>
    </>
  );
}
