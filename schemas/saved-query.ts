import { z } from "zod";
import { name, stamps, tenant } from "./common.ts";
import { metricQuery, trendQuery } from "./metric-query.ts";
import { query, question } from "./query.ts";

const timeframe = query.shape.timeframe.optional();

export const newSavedQuery = z.strictObject({
  name,
  query: z
    .discriminatedUnion(
      "view",
      [
        question.extend({ timeframe }),
        metricQuery.extend({ view: z.literal("metrics"), timeframe }),
        trendQuery.extend({ view: z.literal("trends"), timeframe }),
      ],
      "expected a query with no view, or one of calculations, events, metrics and trends",
    )
    .describe("A query of events or, with the view metrics or trends, of metrics"),
});

export const savedQuery = newSavedQuery.extend({ ...stamps, ...tenant.shape }).meta({ id: "SavedQuery" });
export type SavedQuery = z.infer<typeof savedQuery>;
