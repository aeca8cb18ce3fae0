import "../dashboards.css";
import { useNavigate } from "@tanstack/react-router";
import type { NewDashboard, Panel } from "#schemas/dashboard";
import { isAdmin, useIdentity } from "../../session/session.ts";
import { Icon } from "../../ui/icons.tsx";
import { Menu, type MenuEntry } from "../../ui/menu.tsx";
import { PartPrefix } from "../../ui/use-parameter.ts";
import { alertLinkOf, exploreLinkOf } from "../panel/links.ts";
import { titleOf } from "../panel/look.ts";
import { PanelCard } from "../panel/panel-card.tsx";
import type { View } from "../view.ts";
import { cellOf } from "./layout.ts";

interface Props {
  dashboard: NewDashboard;
  view: View;
  /** What a panel's menu offers, besides the ways to its query. */
  actionsFor?(panel: Panel, index: number): (MenuEntry | false)[];
}

export function PanelGrid({ dashboard: { panels, releaseMarkers }, view, actionsFor }: Props) {
  const mayManage = isAdmin(useIdentity());
  const navigate = useNavigate();
  return (
    <div className="dashboards-grid">
      {panels.map((panel, index) => (
        <div key={`${index} ${JSON.stringify(panel.query)}`} {...cellOf(panel)}>
          <PartPrefix value={`panel${index + 1}.`}>
            <PanelCard panel={panel} view={view} marksReleases={releaseMarkers}>
              <Menu
                label={`Actions for ${titleOf(panel)}`}
                button={<Icon name="more" />}
                className="quiet square"
                items={[
                  { label: "Open in Explore", onAction: () => navigate(exploreLinkOf(panel, view)) },
                  mayManage && { label: "Make an alert", onAction: () => navigate(alertLinkOf(panel, view)) },
                  ...(actionsFor?.(panel, index) ?? []),
                ]}
              />
            </PanelCard>
          </PartPrefix>
        </div>
      ))}
    </div>
  );
}
