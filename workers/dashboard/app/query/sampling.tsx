import type { Statistics } from "#schemas/query";
import { formatCount, formatDuration } from "../format/numbers.ts";
import { usePartParameter } from "../ui/use-parameter.ts";

/** A query's `resolution`, if the address asks for exact results. */
export const useExact = (): "exact" | undefined =>
  usePartParameter("resolution")[0] === "exact" ? "exact" : undefined;

/** Says that a result is sampled, and offers the exact one. Then it says what that cost, and offers the way back. */
export function Sampling({ of }: { of?: { statistics: Statistics } }) {
  const [resolution, setResolution] = usePartParameter("resolution");
  const isExact = resolution === "exact";
  if (!of || (!isExact && of.statistics.sampleInterval === 1)) return null;
  const { sampleInterval, elapsedMs } = of.statistics;
  return (
    <span>
      {sampleInterval > 1
        ? `Estimated from a sample of 1 in ${formatCount(sampleInterval)}. `
        : `Exact, in ${formatDuration(elapsedMs)}. `}
      <button type="button" className="link" onClick={() => setResolution(isExact ? undefined : "exact")}>
        {isExact ? "Allow sampling" : "Get the exact result"}
      </button>
    </span>
  );
}
