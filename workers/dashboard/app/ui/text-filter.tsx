import { useState } from "react";
import { useParameter } from "./use-parameter.ts";

interface Props {
  /** Of the address. */
  parameter: string;
  label: string;
  placeholder?: string;
  /** Takes effect at each key, for a list that is filtered in the page. */
  isLive?: boolean;
}

/** Text that the address holds. It takes effect on Enter, or when the field is left or cleared. */
export function TextFilter({ parameter, label, placeholder = label, isLive }: Props) {
  const [value = "", setValue] = useParameter(parameter);
  const [draft, setDraft] = useState({ basis: value, text: value });
  if (draft.basis !== value) setDraft({ basis: value, text: value });
  const apply = (text: string) =>
    text.trim() !== value && setValue(text.trim() || undefined, { replace: isLive });
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      value={draft.text}
      onChange={({ target: { value: text } }) => {
        setDraft({ ...draft, text });
        if (isLive || text === "") apply(text);
      }}
      onBlur={() => apply(draft.text)}
      onKeyDown={({ key }) => key === "Enter" && apply(draft.text)}
    />
  );
}
