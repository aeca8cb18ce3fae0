import { savedQueries } from "#lib/config/tables";
import { standInFor } from "#lib/metrics/stand-in";
import { checkQuery } from "#lib/query/plan/query";
import { patchOf } from "#schemas/common";
import { newSavedQuery, type SavedQuery, savedQuery } from "#schemas/saved-query";
import { resource } from "./resource.ts";

const routes = resource({ path: "/v1/queries", table: savedQueries, shown: savedQuery });

export const savedQueryRoutes = [
  ...routes.read(["read", "admin"]),
  routes.create({
    access: ["admin"],
    body: newSavedQuery,
    make: (body, stamps, { caller }) => ({ document: checked({ ...stamps, ...body, ...caller.tenant }) }),
  }),
  routes.update({
    access: ["admin"],
    body: patchOf(newSavedQuery),
    apply: (before, patch) => checked({ ...before, ...patch }),
  }),
  routes.delete({ access: ["admin"] }),
];

/** A query that could not run is refused now, not when someone needs it. */
function checked(saved: SavedQuery): SavedQuery {
  const { query } = saved;
  const asked = query.view === "metrics" || query.view === "trends" ? standInFor(query) : query;
  checkQuery({ ...asked, timeframe: query.timeframe ?? { from: "-1h", to: "now" } });
  return saved;
}
