import "./outliers.css";
import { Link } from "@tanstack/react-router";
import { plural } from "../../format/numbers.ts";
import { exploreLink } from "../../query/explore-link.ts";
import { bothOf } from "../../query/question.ts";
import { SearchBox } from "../../query/search/search-box.tsx";
import type { View } from "../view.ts";
import { Differences, useExplanation } from "./differences.tsx";

/** What sets the events of a second search apart from the others that the view has. */
export function Subset({ view, subset }: { view: View; subset: string }) {
  const { search, range: timeframe } = view;
  const read = useExplanation({ timeframe, search, subset: { search: subset } });
  const selected = { timeframe, search: bothOf(search, subset) };
  return (
    <>
      <div className="search-row">
        <SearchBox
          label="Events to explain"
          search={subset}
          onSearch={(text) => view.change({ explain: text || undefined })}
          range={timeframe}
        />
        <Link {...exploreLink(selected)} className="button">
          See {read.data && !read.isPlaceholderData ? plural(read.data.subset.count, "event") : "them"}
        </Link>
      </div>
      <Differences view={view} read={read} selected={selected} />
    </>
  );
}
