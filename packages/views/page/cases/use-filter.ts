import { useEffect, useState } from "preact/hooks";
import { type Filter, filterIn, fragmentOf } from "../../src/html/cases/filter.js";

/** `replace` is for a change that comes key by key, and is not worth a step back. */
export type SetFilter = (filter: Filter, history?: "push" | "replace") => void;

/** The filter that this step of the history has in its URL, or else the one that it was left with. */
function filterOfStep(): Filter | undefined {
  return filterIn(location.hash) ?? filterIn(String(history.state));
}

/**
 * The filter, which lives in the URL's fragment. A link to another part of the page leaves it as it is. `reveal` is
 * called when the reader has followed a link to the cases, or has come back to one.
 */
export function useFilter(reveal: () => void): [Filter, SetFilter] {
  const [filter, setState] = useState(filterOfStep() ?? []);
  useEffect(() => {
    const follow = () => {
      setState((current) => {
        const found = filterOfStep();
        // A step to a section remembers the filter that it was taken with, for the back button and a reload.
        if (!found) history.replaceState(fragmentOf(current), "");
        return found ?? current;
      });
      if (filterIn(location.hash)) reveal();
    };
    // A link to the fragment that the URL already has changes nothing, and must still lead to the table.
    const followAgain = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) follow();
    };
    follow();
    addEventListener("hashchange", follow);
    addEventListener("click", followAgain);
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("click", followAgain);
    };
  }, []);

  const set: SetFilter = (next, how = "push") => {
    setState(next);
    const isReplaced = how === "replace" && filterIn(location.hash) !== undefined;
    history[isReplaced ? "replaceState" : "pushState"](null, "", fragmentOf(next));
  };
  return [filter, set];
}
