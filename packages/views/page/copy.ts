const SHOWN_MS = 2000;

/** Puts a button beside lines that are there to be pasted. */
export function addCopyButton(lines: HTMLElement): void {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(lines.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP, or in a frame, has no clipboard.
      getSelection()?.selectAllChildren(lines);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), SHOWN_MS);
  });
  const box = Object.assign(document.createElement("div"), { className: "copyable" });
  lines.replaceWith(box);
  box.append(lines, button);
}
