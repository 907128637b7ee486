import { whole } from "@decguard/metrics/internal/figures";
import { type Content, type Markup, markup } from "./markup.js";

const IN_VIEW = 12;
/** Paper gets this many items, and more only if they fail. */
const ON_PAPER = 100;

interface Folding<Item> {
  /** One element, with `fold` among its attributes: `<li${fold}>`. */
  item(item: Item, fold: Content, position: number): Content;
  /** The element around the items. Default none. */
  list?(items: Content): Content;
  /** How many are in view at first. */
  inView?: number;
  /** How many need attention. They come first, and are always printed. */
  failing?: number | undefined;
  /** How many are printed in any case. */
  onPaper?: number;
}

/**
 * A list or table that shows its first items, and the rest on request. The file holds every one of them, and without a
 * script all are in view. `page/folds.tsx` adds the buttons, and `page/styles/folds.css` says what is printed.
 */
export function foldedList<Item>(items: readonly Item[], folding: Folding<Item>): Markup {
  const { item, list = (content) => content, inView = IN_VIEW, failing = 0, onPaper = ON_PAPER } = folding;
  // A button takes as much room as the last few rows would.
  if (items.length <= inView * 1.25) return markup`${list(items.map((each, position) => item(each, "", position)))}`;
  const printed = Math.max(inView, failing, onPaper);
  const foldAt = (position: number) =>
    position >= inView && markup` data-folded="${position < printed ? "screen" : "all"}"`;
  const unprinted = items.length - printed;
  return markup`<div class="folds" data-total="${items.length}" data-failing="${failing}">
    ${list(items.map((each, position) => item(each, foldAt(position), position)))}
    ${unprinted > 0 && markup`<p class="note unprinted">and ${whole(unprinted)} more, which the page shows on a screen</p>`}
    </div>`;
}
