import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import type { Release } from "#schemas/release";
import { useGet, useList } from "../api/hooks.ts";
import { useValueOptions } from "../query/use-value-options.ts";
import { can, useIdentity } from "../session/session.ts";
import { Card } from "../ui/card.tsx";
import { ChoiceFilter, SinceFilter } from "../ui/choice-filter.tsx";
import { Snippet } from "../ui/copy.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { DataTable } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { MarkForm } from "./release-forms.tsx";
import { ReleasesSection } from "./section.tsx";
import { RELEASES_PATH, ReleaseLink, ReleaseVerdict, worthComparing } from "./verdict.tsx";

export function ReleasesPage() {
  const { service, version, from, to } = useSearch({ from: "/app/releases" });
  const releases = useList<Release>(RELEASES_PATH, {
    parameters: { service, version, from, to },
    keepPrevious: true,
  });
  const warnings = useGet<{ warnings: string[] }>(RELEASES_PATH, { parameters: { limit: 1 } }).data?.warnings;
  const versions = [...new Set(releases.data?.map((release) => release.version))];
  const compared = worthComparing(releases.data ?? []);
  const services = useValueOptions("service", "release:*");
  const navigate = useNavigate();
  const open = (releaseId: string) => navigate({ to: "/releases/$releaseId", params: { releaseId } });
  const mark = can(useIdentity(), "release") && (
    <DialogButton button="Mark a release" title="Mark a release" className="primary">
      {(close) => <MarkForm close={close} onMarked={open} />}
    </DialogButton>
  );

  return (
    <ReleasesSection actions={mark}>
      {warnings?.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <div className="cluster">
        <ChoiceFilter parameter="service" label="Service" options={services} />
        <ChoiceFilter parameter="version" label="Version" options={versions.map((each) => [each, each])} />
        <SinceFilter parameter="from" label="Deployed" />
      </div>
      <Card flush busy={releases.isPlaceholderData}>
        <Loaded query={releases}>
          {(rows) => (
            <DataTable
              label="Releases"
              rows={rows}
              rowId={({ id }) => id}
              onRowClick={({ id }) => open(id)}
              empty="No releases. Give your events a release field, or have your CI mark each deploy, as below."
              columns={[
                {
                  id: "name",
                  header: "Release",
                  grow: true,
                  cell: (release) => (
                    <>
                      <ReleaseLink release={release} /> <span className="muted">{release.description}</span>
                    </>
                  ),
                },
                {
                  id: "verdict",
                  header: "Since then",
                  cell: (release) =>
                    compared.includes(release) ? (
                      <ReleaseVerdict id={release.id} />
                    ) : (
                      <Link to="/releases/$releaseId" params={{ releaseId: release.id }}>
                        Compare
                      </Link>
                    ),
                },
                {
                  id: "source",
                  header: "Marked by",
                  wideOnly: true,
                  cell: ({ source }) => (source === "api" ? "The API" : "Its events"),
                },
                {
                  id: "deployedAt",
                  header: "Deployed",
                  wideOnly: true,
                  cell: ({ deployedAt }) => <Time time={deployedAt} />,
                },
              ]}
            />
          )}
        </Loaded>
        <ShowMore list={releases} />
      </Card>
      <Card title="From CI" about="Give it a key with the release scope, as CI_KEY.">
        <Snippet
          text={`curl ${location.origin}${RELEASES_PATH} -H "x-api-key: $CI_KEY" -d '{"version": "1.4.0", "service": "api"}'`}
        />
      </Card>
    </ReleasesSection>
  );
}
