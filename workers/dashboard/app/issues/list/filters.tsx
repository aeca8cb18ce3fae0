import { useValueOptions } from "../../query/use-value-options.ts";
import { ChoiceFilter, SinceFilter } from "../../ui/choice-filter.tsx";
import { Segments } from "../../ui/fields.tsx";
import { TextFilter } from "../../ui/text-filter.tsx";
import { useSetParameters } from "../../ui/use-parameter.ts";
import { useAssignees } from "../triage/use-assignees.ts";

const STATUSES: Record<string, string> = {
  open: "Open",
  regressed: "Regressed",
  resolved: "Resolved",
  ignored: "Ignored",
  all: "All",
};
const ERRORS = "issueId:*";

export function Filters({ status }: { status: string }) {
  const set = useSetParameters();
  const releases = useValueOptions("release", ERRORS);

  return (
    <search className="issues-filters">
      <div className="cluster">
        <TextFilter parameter="q" label="Search issues" placeholder="Search titles and functions" />
        <Segments
          legend="Status"
          hideLegend
          options={STATUSES}
          value={status}
          onChange={(value) => set({ status: value === "open" ? undefined : value })}
        />
      </div>
      <div className="cluster">
        <ChoiceFilter parameter="service" label="Service" options={useValueOptions("service", ERRORS)} />
        <ChoiceFilter parameter="release" label="Release" options={releases} />
        <ChoiceFilter
          parameter="seenIn"
          label="Sender's environment"
          any="Any environment"
          options={useValueOptions("environment", ERRORS)}
        />
        <ChoiceFilter
          parameter="level"
          label="Level"
          options={["fatal", "error", "warn", "info"].map((level) => [level, level])}
        />
        <ChoiceFilter
          parameter="assignee"
          label="Assignee"
          options={[["none", "Nobody"], ...useAssignees()]}
        />
        <ChoiceFilter
          parameter="firstRelease"
          label="First release"
          options={releases.map(([each]) => [each, `First seen in ${each}`])}
        />
        <SinceFilter parameter="since" label="Seen" />
        <SinceFilter parameter="newSince" label="New" />
      </div>
    </search>
  );
}
