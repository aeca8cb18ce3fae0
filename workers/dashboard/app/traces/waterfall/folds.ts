import type { Tree } from "./tree.ts";

const ALL = "all";

/** The spans that "Collapse all" folds. */
export const foldable = (tree: Tree) =>
  new Set(tree.spans.filter(({ depth, children }) => depth > 0 && children.length > 0).map(({ key }) => key));

/** A span's id can be any text. */
const written = (key: string) => key.replaceAll(",", "%2C");

/** Folded spans as the address holds them: their keys, or where that is shorter, `all` and the exceptions. */
export function writeFolds(folded: ReadonlySet<string>, tree: Tree): string | undefined {
  const all = foldable(tree);
  const exceptions = [...all, ...folded].filter((key) => all.has(key) !== folded.has(key));
  const keys = exceptions.length < folded.size ? [ALL, ...exceptions] : [...folded];
  return keys.map(written).join() || undefined;
}

export function readFolds(text: string | undefined, tree: Tree): string[] {
  const named = new Set(text?.split(","));
  const usual = named.delete(ALL) ? foldable(tree) : new Set();
  return tree.spans.map(({ key }) => key).filter((key) => named.has(written(key)) !== usual.has(key));
}
