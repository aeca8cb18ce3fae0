import "./cache.css";
import { Link, Navigate, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Identity } from "#schemas/session";
import type { Zone } from "#schemas/zone";
import { useGet } from "../api/hooks.ts";
import { isAdmin, useIdentity } from "../session/session.ts";
import { Badge } from "../ui/badge.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/status.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Clients } from "./clients/clients.tsx";
import { Hooks } from "./hooks/hooks.tsx";
import { Inspector } from "./inspect/inspector.tsx";
import { History } from "./purge/history.tsx";
import { PurgeForm } from "./purge/purge-form.tsx";
import { mayPurge } from "./purge/purges.ts";
import { Rules } from "./rules/rules.tsx";
import { Traffic } from "./traffic/traffic.tsx";
import { ZoneSettings } from "./zone-settings/zone-settings.tsx";
import { useZoneSearch, ZONES_PATH, type ZoneProps, type ZoneTab, zoneLink } from "./zones.ts";

interface Tab {
  tab?: ZoneTab;
  title: string;
  isFor?(identity: Identity): boolean;
  Content(props: ZoneProps): ReactNode;
}

const TABS: Tab[] = [
  { title: "Traffic", Content: Traffic },
  { tab: "inspect", title: "Inspect", Content: Inspector },
  { tab: "purge", title: "Purge", isFor: mayPurge, Content: PurgeForm },
  { tab: "history", title: "History", Content: History },
  { tab: "rules", title: "Rules", Content: Rules },
  { tab: "clients", title: "Clients", Content: Clients },
  { tab: "hooks", title: "Hooks", isFor: isAdmin, Content: Hooks },
  { tab: "settings", title: "Settings", Content: ZoneSettings },
];

export function ZonePage() {
  const identity = useIdentity();
  const params = useParams({ from: "/app/cache/$zoneId/{-$tab}" });
  const { from, to } = useZoneSearch();
  const found = useGet<Zone>(`${ZONES_PATH}/${encodeURIComponent(params.zoneId)}`);
  const tabs = TABS.filter(({ isFor }) => isFor?.(identity) ?? true);
  const current = tabs.find(({ tab }) => tab === params.tab);
  if (!current) return <Navigate {...zoneLink(params.zoneId)} replace />;

  return (
    <Page
      title={found.data?.name ?? "Zone"}
      parent={<Link to="/cache">Cache</Link>}
      status={found.data?.passThrough && <Badge tone="warning">pass-through</Badge>}
      about={<div className="clip">{found.data?.hosts.join(", ")}</div>}
    >
      <Loaded query={found}>
        {(zone) => (
          <>
            <Tabs label="Zone">
              {tabs.map(({ tab, title }) => (
                <Link
                  key={title}
                  {...zoneLink(zone.id, tab, { from, to })}
                  activeOptions={{ exact: true, includeSearch: false }}
                >
                  {title}
                </Link>
              ))}
            </Tabs>
            <current.Content key={zone.id} zone={zone} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
