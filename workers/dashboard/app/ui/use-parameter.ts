import { useNavigate, useSearch } from "@tanstack/react-router";
import { createContext, use } from "react";

interface Options {
  /** For a change that Back should not step through. */
  replace?: boolean;
}

/** Changes parameters of the address, and keeps the others. One set to undefined goes. */
export function useSetParameters() {
  const navigate = useNavigate();
  return (changes: Record<string, string | undefined>, options?: Options) =>
    void navigate({ to: ".", search: (now) => ({ ...now, ...changes }), resetScroll: false, ...options });
}

/** One parameter of the address, as state. */
export function useParameter(name: string) {
  const parameters: Record<string, unknown> = useSearch({ strict: false });
  const set = useSetParameters();
  const value = parameters[name];
  return [
    typeof value === "string" && value !== "" ? value : undefined,
    (next: string | undefined, options?: Options) => set({ [name]: next }, options),
  ] as const;
}

/** Tells apart the parameters of parts that a page has several of, such as a dashboard's panels. */
export const PartPrefix = createContext("");

/** How one chart or table is shown, under a name such as `sort.services` or `panel2.sort.results`. */
export function usePartParameter(...words: string[]) {
  return useParameter(use(PartPrefix) + words.join(".").toLowerCase().replaceAll(" ", "-"));
}
