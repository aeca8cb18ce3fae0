import { useMemo } from "react";
import { useParameter, useSetParameters } from "../../ui/use-parameter.ts";
import { foldable, readFolds, writeFolds } from "./folds.ts";
import { ancestorsOf, visibleSpans } from "./reading.ts";
import type { Span, Tree } from "./tree.ts";

export type Outline = ReturnType<typeof useOutline>;

/** Which spans show, and which is selected. Both are in the address, and the selected one is never hidden. */
export function useOutline(tree: Tree) {
  const [key] = useParameter("span");
  const [folds] = useParameter("folded");
  const set = useSetParameters();
  const selected = tree.byKey.get(key ?? "");
  const collapsed: ReadonlySet<string> = useMemo(() => {
    const open = new Set(selected && ancestorsOf(selected).map((span) => span.key));
    return new Set(readFolds(folds, tree).filter((each) => !open.has(each)));
  }, [folds, tree, selected]);
  const rows = useMemo(() => visibleSpans(tree, collapsed), [tree, collapsed]);

  // Back should leave the trace, not step through each span that was looked at.
  const show = (span: Span | undefined, folded: ReadonlySet<string>) =>
    set({ span: span?.key, folded: writeFolds(folded, tree) }, { replace: true });

  function collapse(keys: Iterable<string>) {
    const next = new Set(keys);
    const hiding = selected && ancestorsOf(selected).findLast((span) => next.has(span.key));
    show(hiding ?? selected, next);
  }

  return {
    rows,
    selected,
    collapsed,
    select: (span: Span | undefined) => show(span, collapsed),
    toggle: ({ key }: Span) =>
      collapse(collapsed.has(key) ? [...collapsed].filter((each) => each !== key) : [...collapsed, key]),
    expandAll: () => collapse([]),
    collapseAll: () => collapse(foldable(tree)),
  };
}
