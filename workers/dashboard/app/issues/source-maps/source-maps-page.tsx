import type { SourceMap } from "#schemas/source-map";
import { useCall, useChanges, useList } from "../../api/hooks.ts";
import { reread } from "../../api/query-client.ts";
import { formatBytes, formatCount } from "../../format/numbers.ts";
import { can, useIdentity } from "../../session/session.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/card.tsx";
import { ChoiceFilter } from "../../ui/choice-filter.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { ConfirmButton, DialogButton } from "../../ui/dialog.tsx";
import { ShowMore } from "../../ui/show-more.tsx";
import { Loaded } from "../../ui/status.tsx";
import { type Column, DataTable } from "../../ui/table.tsx";
import { TextFilter } from "../../ui/text-filter.tsx";
import { Ago } from "../../ui/time.tsx";
import { useParameter } from "../../ui/use-parameter.ts";
import { IssuesSection } from "../section.tsx";
import { MAPS_PATH, UploadForm } from "./upload-form.tsx";

const LOSS = "Later errors keep their minified frames. Those that are stored keep their original ones.";

const COLUMNS: Column<SourceMap>[] = [
  { id: "url", header: "Script", grow: true, cell: ({ url }) => <span className="mono">{url ?? "–"}</span> },
  {
    id: "release",
    header: "Release",
    cell: ({ release, dist }) => (
      <>
        {release ?? "–"} <small>{dist}</small>
      </>
    ),
  },
  {
    id: "debugId",
    header: "Debug id",
    wideOnly: true,
    cell: ({ debugId }) => <span className="mono">{debugId ?? "–"}</span>,
  },
  {
    id: "sources",
    header: "Sources",
    numeric: true,
    wideOnly: true,
    cell: ({ sources, sourcesWithoutText }) => (
      <>
        {sourcesWithoutText > 0 && (
          <Badge tone="warning">{formatCount(sourcesWithoutText)} without text</Badge>
        )}{" "}
        {formatCount(sources)}
      </>
    ),
  },
  { id: "bytes", header: "Size", numeric: true, wideOnly: true, cell: ({ bytes }) => formatBytes(bytes) },
  { id: "createdAt", header: "Uploaded", wideOnly: true, cell: ({ createdAt }) => <Ago time={createdAt} /> },
];

export function SourceMapsPage() {
  const [release] = useParameter("release");
  const [debugId] = useParameter("debugId");
  const maps = useList<SourceMap>(MAPS_PATH, { parameters: { release, debugId } });
  const releases = [...new Set(maps.data?.flatMap((map) => map.release ?? []))];
  const { remove } = useChanges(MAPS_PATH);
  const send = useCall();
  const mayChange = can(useIdentity(), "release");
  const actions: Column<SourceMap> = {
    id: "actions",
    header: "Actions",
    hideHeader: true,
    cell: ({ id, url }) => (
      <ConfirmButton
        verb="Delete"
        subject={`the map of ${url ?? "this script"}`}
        consequence={LOSS}
        action={() => remove(id)}
      />
    ),
  };

  return (
    <IssuesSection>
      <Card
        flush
        title="Source maps"
        about="They give a minified frame its own file, function and lines. Upload them before you deploy."
        actions={
          <>
            <TextFilter parameter="debugId" label="Find a debug id" />
            <ChoiceFilter
              parameter="release"
              label="Release"
              options={releases.map((each) => [each, each])}
            />
            {mayChange && release && !debugId && (
              <ConfirmButton
                verb="Delete all"
                subject={`maps of ${release}`}
                className=""
                consequence={LOSS}
                action={() =>
                  send("DELETE", `${MAPS_PATH}?${new URLSearchParams({ release })}`).then(() =>
                    reread(MAPS_PATH),
                  )
                }
              />
            )}
            {mayChange && (
              <DialogButton button="Upload a map" title="Upload a source map" className="primary">
                {(close) => <UploadForm close={close} />}
              </DialogButton>
            )}
          </>
        }
      >
        <Loaded query={maps}>
          {(rows) => (
            <DataTable
              label="Source maps"
              rows={rows}
              rowId={({ id }) => id}
              columns={mayChange ? [...COLUMNS, actions] : COLUMNS}
              empty="No maps have been uploaded. Have your CI send them, as below."
            />
          )}
        </Loaded>
        <ShowMore list={maps} />
      </Card>
      <Card title="From CI" about="Give it a key with the release scope, as CI_KEY.">
        <Snippet
          text={`export SENTRY_URL=${location.origin} SENTRY_AUTH_TOKEN=$CI_KEY SENTRY_ORG=any SENTRY_PROJECT=any\nsentry-cli sourcemaps inject dist\nsentry-cli sourcemaps upload dist`}
        />
      </Card>
    </IssuesSection>
  );
}
