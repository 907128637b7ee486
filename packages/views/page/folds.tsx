import { whole } from "@decguard/metrics/internal/figures";
import { render } from "preact";
import { focusOn, More } from "./more.js";

/** Gives a list that `foldedList` wrote the buttons that unfold it. */
export function addUnfolding(list: HTMLElement): void {
  const total = Number(list.dataset.total);
  const failing = Number(list.dataset.failing);
  const folded = [...list.querySelectorAll("[data-folded]")];
  const inView = total - folded.length;
  const remark = failing > 0 ? `; ${whole(failing)} ${failing === 1 ? "needs" : "need"} attention` : "";
  const foot = list.appendChild(document.createElement("div"));

  function draw(shown: number): void {
    const show = (count: number) => {
      const revealed = folded.slice(shown - inView, count - inView);
      for (const item of revealed) item.classList.add("unfolded");
      draw(count);
      focusOn(revealed[0]);
    };
    render(<More shown={shown} total={total} remark={remark} show={show} />, foot);
  }
  draw(inView);
}
