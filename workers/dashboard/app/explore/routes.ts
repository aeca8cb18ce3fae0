import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParameters } from "../address.ts";
import { appRoute } from "../shell/app-route.ts";

const OF_ALL = ["tab", "q", "from", "to", "resolution"] as const;
const OF_EVENTS = ["columns", "order", "direction", "event", "around", "before", "after"] as const;
const OF_CHARTS = ["query", "display", "area", "explain", "source", "metric"] as const;
const OF_PATTERNS = ["contains", "service", "newSince", "rank"] as const;

export const exploreRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/explore",
    validateSearch: textParameters(...OF_ALL, ...OF_EVENTS, ...OF_CHARTS, ...OF_PATTERNS),
    component: lazyRouteComponent(() => import("./explore-page.tsx"), "ExplorePage"),
  }),
] as const;
