import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { lazy, Suspense, useState } from "react";
import type { SavedQuery } from "#schemas/saved-query";
import { useCall } from "../../api/hooks.ts";
import { QUERY_PATH } from "../../api/queries.ts";
import { isAdmin, useIdentity } from "../../session/session.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Icon } from "../../ui/icons.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Loading, Notice } from "../../ui/status.tsx";
import { toast } from "../../ui/toast.tsx";
import {
  chartQuery,
  chartQuestion,
  eventsQuery,
  metricQuery,
  metricQuestion,
  metricSource,
} from "../queries.ts";
import type { View } from "../view.ts";
import { exportCsv } from "./export-csv.ts";
import { SaveQueryForm } from "./save-query-form.tsx";

const AddToDashboard = lazy(async () => ({
  default: (await import("../../dashboards/add-to-dashboard.tsx")).AddToDashboard,
}));

/** What each way of saving takes from the tab on show. A list of events is a count to a panel or an alert. */
function subjectOf(view: View) {
  const { tab, search, range, display } = view;
  if (tab === "patterns") return undefined;
  if (tab === "metrics") {
    const [question, exported] = [metricQuestion(view), metricQuery(view)];
    const path = `${QUERY_PATH}/${metricSource(view)}`;
    if (!question || !exported) return undefined;
    const saved: SavedQuery["query"] = { ...question, view: metricSource(view), timeframe: range };
    return { source: "metrics", question, display, path, exported, saved } as const;
  }
  const common = { source: "events", path: QUERY_PATH } as const;
  if (tab === "chart") {
    const exported = { ...chartQuery(view), resolution: "exact" as const };
    return {
      ...common,
      question: view.question,
      display,
      exported,
      saved: { ...chartQuestion(view), timeframe: range },
    };
  }
  const list = eventsQuery(view);
  return { ...common, question: { search }, display: "bar" as const, exported: list, saved: list };
}

export function SaveMenu({ view }: { view: View }) {
  const navigate = useNavigate();
  const send = useCall();
  const maySave = isAdmin(useIdentity());
  const [dialog, setDialog] = useState<"query" | "panel">();
  const exporting = useMutation({
    mutationFn: (run: () => Promise<string>) => run(),
    onSuccess: (outcome) => toast(outcome),
    onError: ({ message }) => toast(`Nothing was exported. ${message}`, "danger"),
  });
  const subject = subjectOf(view);
  if (!subject) return null;

  const { source, question, path, exported, saved } = subject;
  const close = () => setDialog(undefined);
  const alert = { query: JSON.stringify(question), source: source === "metrics" ? source : undefined };
  const label = maySave ? "Save" : "Export";
  return (
    <>
      <Menu
        label={label}
        button={
          <>
            {exporting.isPending && <span className="spinner" />}
            {label}
            <Icon name="chevronDown" />
          </>
        }
        items={[
          maySave && { label: "Save the query", onAction: () => setDialog("query") },
          maySave && { label: "Add to a dashboard", onAction: () => setDialog("panel") },
          maySave && {
            label: "Make an alert",
            onAction: () => navigate({ to: "/alerts/new", search: alert }),
          },
          { label: "Export as CSV", onAction: () => exporting.mutate(() => exportCsv(send, path, exported)) },
        ]}
      />
      {dialog === "query" && (
        <Dialog title="Save the query" onClose={close}>
          <SaveQueryForm query={saved} close={close} />
        </Dialog>
      )}
      {dialog === "panel" && (
        <Dialog title="Add to a dashboard" onClose={close}>
          {saved.view === "trends" && (
            <Notice tone="info">
              A panel reads points, which do not reach as far back as hourly trends.
            </Notice>
          )}
          <Suspense fallback={<Loading />}>
            <AddToDashboard
              query={
                subject.source === "metrics" ? { ...subject.question, view: "metrics" } : subject.question
              }
              display={subject.display}
              close={close}
            />
          </Suspense>
        </Dialog>
      )}
    </>
  );
}
