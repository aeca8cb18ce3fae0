import type { Trace } from "#schemas/query-trace";
import { HOUR } from "#schemas/time";
import { useGet } from "../api/hooks.ts";
import { useParameter } from "../ui/use-parameter.ts";

/**
 * Looking through all that is retained takes as long as the store is large. So where the address
 * says when the trace was, what is within an hour of that is shown first.
 */
export function useTrace(traceId: string) {
  const path = `/v1/traces/${encodeURIComponent(traceId)}`;
  const at = Number(useParameter("at")[0]);
  const isPlaced = Number.isFinite(at);
  const near = useGet<Trace>(path, { parameters: { from: at - HOUR, to: at + HOUR }, enabled: isPlaced });
  const whole = useGet<Trace>(path, { enabled: !isPlaced || !near.isPending });
  return { whole, shown: whole.data ?? near.data };
}
