import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParameters } from "../address.ts";
import { appRoute } from "../shell/app-route.ts";

export const tracesRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/traces",
    validateSearch: textParameters("q", "from", "to", "order", "show"),
    component: lazyRouteComponent(() => import("./traces-page.tsx"), "TracesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/traces/$traceId",
    validateSearch: textParameters("at", "span", "folded", "tab", "find", "zoom"),
    component: lazyRouteComponent(() => import("./trace-page.tsx"), "TracePage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/services",
    validateSearch: textParameters("from", "to", "tab", "dataset"),
    component: lazyRouteComponent(() => import("../services/services-page.tsx"), "ServicesPage"),
  }),
] as const;
