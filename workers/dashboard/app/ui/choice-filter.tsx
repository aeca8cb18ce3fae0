import { useClock } from "../format/clock.ts";
import { resolve } from "../range/range.ts";
import { Select } from "./fields.tsx";
import { useParameter } from "./use-parameter.ts";

export type Options = (readonly [value: string, label: string])[];

interface Props {
  /** Of the address. */
  parameter: string;
  label: string;
  /** What no choice means. */
  any?: string;
  options: Options;
}

/** A choice that the address holds. One that came by a link is offered even if it is not among the options. */
export function ChoiceFilter({ parameter, label, any = `Any ${label.toLowerCase()}`, options }: Props) {
  const [value = "", setValue] = useParameter(parameter);
  const offered: Options = [["", any], ...options];
  if (!offered.some(([each]) => each === value)) offered.push([value, value]);
  return (
    <Select
      aria-label={label}
      options={offered}
      value={value}
      onChange={({ target }) => setValue(target.value)}
    />
  );
}

const LAST = { "-1h": "hour", "-24h": "day", "-7d": "week", "-30d": "30 days" };

/** A choice of how far back a list reaches. The label is what happened then, such as "Deployed". */
export function SinceFilter({ parameter, label }: Pick<Props, "parameter" | "label">) {
  const options: Options = Object.entries(LAST).map(([offset, span]) => [
    offset,
    `${label} in the last ${span}`,
  ]);
  const [from = ""] = useParameter(parameter);
  const clock = useClock();
  const linked = !(from in LAST) && resolve({ from, to: "now" });
  if (linked) options.push([from, `${label} since ${clock.dayAndTime(linked.from)}`]);
  return <ChoiceFilter parameter={parameter} label={label} any={`${label} at any time`} options={options} />;
}
