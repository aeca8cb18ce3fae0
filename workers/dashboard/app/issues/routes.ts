import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParameters } from "../address.ts";
import { appRoute } from "../shell/app-route.ts";

export const issuesRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/issues",
    validateSearch: textParameters(
      "q",
      "status",
      "service",
      "release",
      "seenIn",
      "level",
      "assignee",
      "since",
      "firstRelease",
      "newSince",
      "orderBy",
      "order",
    ),
    component: lazyRouteComponent(() => import("./list/issues-page.tsx"), "IssuesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/issues/rules",
    component: lazyRouteComponent(() => import("./rules/rules-page.tsx"), "RulesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/issues/source-maps",
    validateSearch: textParameters("release", "debugId"),
    component: lazyRouteComponent(() => import("./source-maps/source-maps-page.tsx"), "SourceMapsPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/issues/$issueId",
    validateSearch: textParameters("from", "to", "tab", "sample"),
    component: lazyRouteComponent(() => import("./detail/issue-page.tsx"), "IssuePage"),
  }),
] as const;
