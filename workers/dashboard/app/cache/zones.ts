import { useSearch } from "@tanstack/react-router";
import type { Region } from "#schemas/regions";
import type { Zone } from "#schemas/zone";

export const ZONES_PATH = "/v1/zones";

export interface ZoneProps {
  zone: Zone;
}

export type ZoneTab = "inspect" | "purge" | "history" | "rules" | "clients" | "hooks" | "settings";

export const useZoneSearch = () => useSearch({ from: "/app/cache/$zoneId/{-$tab}" });

/** The props of a link to one of a zone's pages. */
export const zoneLink = (zoneId: string, tab?: ZoneTab, search: ReturnType<typeof useZoneSearch> = {}) =>
  ({ to: "/cache/$zoneId/{-$tab}", params: { zoneId, tab }, search }) as const;

const PLACES: Record<Region | "local", string> = {
  wnam: "Western North America",
  enam: "Eastern North America",
  sam: "South America",
  weur: "Western Europe",
  eeur: "Eastern Europe",
  apac: "Asia-Pacific",
  oc: "Oceania",
  afr: "Africa",
  me: "Middle East",
  local: "This machine",
};

export const placeOf = (region: string) => new Map(Object.entries(PLACES)).get(region) ?? region;
