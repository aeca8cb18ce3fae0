import { type Format, formatCompact, formatNumber } from "../format/numbers.ts";
import { between, type Range } from "../range/range.ts";
import { usePartParameter } from "../ui/use-parameter.ts";
import { type Annotated, AnnotationLines, Annotations } from "./annotations.tsx";
import { across, type Buckets, type Timeline, timelineOf } from "./buckets.ts";
import { Frame, Swatch } from "./frame.tsx";
import { drawLayers, type Kind, type Layer, rangeOf, toLayers } from "./layers.ts";
import { type Series, seriesColor } from "./series.ts";
import type { Brush } from "./use-brush.ts";

const TOOLTIP_LINES = 10;

interface Props extends Buckets, Annotated {
  label: string;
  series: Series[];
  kind?: Kind;
  height?: number;
  format?: Format;
  /** The top of the axis, such as 1 for a share. */
  max?: number;
  /** Fades a line's ends where this covers only a part of their buckets. */
  timeframe?: { from: number; to: number };
  onZoom?(range: Range): void;
  /** By default, there is one for several series. */
  legend?: boolean;
  /** In place of showing that series alone. */
  onLegendClick?(name: string): void;
}

export function TimeChart(props: Props) {
  const { label, kind = "line", height = 200, format, thresholds = [], onZoom, onLegendClick } = props;
  const [alone, setAlone] = usePartParameter("only", label);
  const series = props.series.map((each, index) => ({ ...each, color: each.color ?? seriesColor(index) }));
  const only = series.filter(({ name }) => name === alone);
  const layers = toLayers(only.length > 0 ? only : series, kind);
  const range = rangeOf(
    layers,
    thresholds.map(({ value }) => value),
    props.max,
  );
  const timeline = timelineOf(props);
  const timesOf = ({ first, last }: Brush) => ({ from: timeline.startOf(first), to: timeline.endOf(last) });

  return (
    <div>
      <Frame
        label={label}
        timeline={timeline}
        height={height}
        draw={drawLayers(layers, range, format ?? formatCompact)}
        onChoose={onZoom && ((brush) => onZoom(between(timesOf(brush).from, timesOf(brush).to)))}
        readout={(brush) => (
          <>
            <Readout layers={layers} brush={brush} format={format ?? formatNumber} />
            <AnnotationLines markers={props.markers} spans={props.spans} {...timesOf(brush)} />
          </>
        )}
      >
        {kind === "line" && props.timeframe && <PartialBuckets timeline={timeline} {...props.timeframe} />}
        <Annotations {...props} timeline={timeline} range={range} />
      </Frame>
      {(props.legend ?? series.length > 1) && (
        <ul className="chart-legend">
          {[...new Map(series.map((each) => [each.name, each])).values()].map(
            ({ name, color, dashed, note }) => (
              <li key={name}>
                <button
                  type="button"
                  title="Show only this"
                  aria-pressed={onLegendClick ? undefined : name === alone}
                  onClick={() =>
                    onLegendClick ? onLegendClick(name) : setAlone(name === alone ? undefined : name)
                  }
                >
                  <Swatch color={color} dashed={dashed} />
                  <span className="clip">{name}</span> {note && <span className="muted">{note}</span>}
                </button>
              </li>
            ),
          )}
        </ul>
      )}
    </div>
  );
}

/** The greatest values under the pointer. Over several buckets, bars are added up and lines give their peak. */
function Readout({ layers, brush, format }: { layers: Layer[]; brush: Brush; format: Format }) {
  const lines = layers
    .flatMap((layer, key) => {
      const values = layer.values.slice(brush.first, brush.last + 1).filter((value) => value !== null);
      if (values.length === 0) return [];
      return { ...layer, key, value: values.reduce((a, b) => (layer.isBar ? a + b : Math.max(a, b))) };
    })
    .sort((a, b) => b.value - a.value);
  return (
    <>
      {lines.slice(0, TOOLTIP_LINES).map(({ key, name, color, dashed, isBar, value }) => (
        <p key={key}>
          <Swatch color={color} dashed={dashed} />
          <span className="clip">{name}</span>
          {!isBar && brush.first < brush.last && "up to "}
          {format(value)}
        </p>
      ))}
      {lines.length === 0 && <small>No data</small>}
      {lines.length > TOOLTIP_LINES && <small>and {lines.length - TOOLTIP_LINES} more</small>}
    </>
  );
}

/** A count falls in a bucket that is not yet full, which must not look like an outage. */
function PartialBuckets({ timeline, from, to }: { timeline: Timeline; from: number; to: number }) {
  if (timeline.length < 3) return null;
  const reach = timeline.step * 1.5;
  return (
    <>
      {from > timeline.from && (
        <div className="chart-partial" style={across(timeline, timeline.from, timeline.from + reach)} />
      )}
      {to < timeline.to && (
        <div className="chart-partial" style={across(timeline, timeline.to - reach, timeline.to)} />
      )}
    </>
  );
}
