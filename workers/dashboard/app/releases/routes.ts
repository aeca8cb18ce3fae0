import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParameters } from "../address.ts";
import { appRoute } from "../shell/app-route.ts";

export const releasesRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/releases",
    validateSearch: textParameters("service", "version", "from", "to"),
    component: lazyRouteComponent(() => import("./releases-page.tsx"), "ReleasesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/releases/changes",
    validateSearch: textParameters("q", "from", "to", "measure", "query", "significance", "minPoints"),
    component: lazyRouteComponent(() => import("./changes/changes-page.tsx"), "ChangesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/releases/$releaseId",
    validateSearch: textParameters("q", "window", "service"),
    component: lazyRouteComponent(() => import("./release-page.tsx"), "ReleasePage"),
  }),
] as const;
