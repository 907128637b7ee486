import { whole } from "@decguard/metrics/internal/figures";

const STEP = 50;

interface Props {
  shown: number;
  total: number;
  /** Follows the count. */
  remark?: string;
  /** Above this many, only steps are offered. */
  mostAtOnce?: number;
  show(count: number): void;
}

/** The foot of a list that has more items than it shows. */
export function More({ shown, total, remark = "", mostAtOnce = Infinity, show }: Props) {
  const step = Math.max(STEP, shown);
  return (
    <p class="more">
      <span>{`Showing ${shown < total ? `${whole(shown)} of` : "all"} ${whole(total)}${remark}`}</span>
      {shown < total && (
        <button type="button" onClick={() => show(Math.min(total, shown + step))}>
          Show more
        </button>
      )}
      {shown + step < total && total <= mostAtOnce && (
        <button type="button" onClick={() => show(total)}>
          Show all
        </button>
      )}
    </p>
  );
}

/** New items push the button that asked for them out of view, so the focus goes to the first of them. */
export function focusOn(item: Element | null | undefined): void {
  if (!(item instanceof HTMLElement)) return;
  item.tabIndex = -1;
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}
