/** What the page's frame gains from a script. All of it can be read without one. */
export function enhanceFrame(): void {
  // Older browsers cannot unfold for print by a style.
  let unfolded: HTMLDetailsElement[] = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("details")].filter(({ open }) => !open);
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });

  // A term's meaning may cover something that the reader wants to see.
  addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && target instanceof HTMLElement && target.matches(".term")) target.blur();
  });
}
