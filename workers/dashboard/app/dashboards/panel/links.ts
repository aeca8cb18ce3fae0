import { linkOptions } from "@tanstack/react-router";
import type { Panel } from "#schemas/dashboard";
import { anyExploreLink } from "../../query/explore-link.ts";
import { queryIn, type View } from "../view.ts";
import { chartOf, DISPLAY_OF } from "./look.ts";

export function exploreLinkOf(panel: Panel, view: View) {
  const query = queryIn(view, panel);
  return anyExploreLink(query, { display: query.view === "events" ? undefined : DISPLAY_OF[chartOf(panel)] });
}

export function alertLinkOf(panel: Panel, view: View) {
  const { timeframe: _, ...query } = queryIn(view, panel);
  return linkOptions({ to: "/alerts/new", search: { query: JSON.stringify(query) } });
}
