import { type PlotOptions, plot } from "@observablehq/plot";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The style sheet gives these their light and dark values. */
export const INK = "var(--ink)";
export const ACCENT = "var(--accent)";
export const MUTED = "var(--muted)";
export const PAPER = "var(--paper)";

export const AXIS = { tickSize: 0, tickPadding: 8, labelArrow: "none" } as const;
export const X_AXIS = { ...AXIS, labelAnchor: "center", labelOffset: 38, ticks: 5 } as const;
export const Y_AXIS = { ...AXIS, grid: true, ticks: 5 } as const;
export const DASHED = { stroke: MUTED, strokeDasharray: "4 4", strokeWidth: 1 };

interface Props {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  options(width: number): PlotOptions;
  /** A screen reader would not reach the links inside a mere picture. */
  hasLinks?: boolean;
}

/** A plot as wide as its place, drawn again when that changes. */
export function Chart({ label, options, hasLinks }: Props) {
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = place.current;
    if (!element) return;
    let width = 0;
    const draw = () => {
      if (element.clientWidth === width) return;
      width = element.clientWidth;
      const margins = { marginTop: 30, marginRight: 16, marginBottom: 44, marginLeft: 44 };
      const drawing = plot({ width, ...margins, ...options(width) });
      // Plot adds a style element, which the page's Content-Security-Policy would refuse.
      drawing.querySelector("style")?.remove();
      // Plot names each group of marks, which tells a listener nothing. The chart has a label of its own.
      for (const marks of drawing.querySelectorAll("g[aria-label]")) {
        if (marks.querySelector("a")) marks.removeAttribute("aria-label");
        else marks.setAttribute("aria-hidden", "true");
      }
      element.replaceChildren(drawing);
    };
    draw();
    // Drawing inside the observer's own callback could change the size that it observes.
    const observer = new ResizeObserver(() => requestAnimationFrame(draw));
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);
  return <div class="chart" {...{ role: hasLinks ? "group" : "img", "aria-label": label }} ref={place} />;
}

/** Names each series by the shape of its mark. */
export function Legend({ items }: { items: [shape: "line" | "dashed" | "thin" | "block", name: string][] }) {
  return (
    <ul class="legend">
      {items.map(([shape, name]) => (
        <li class={shape}>{name}</li>
      ))}
    </ul>
  );
}
