// Unstable: for DecGuard's own packages, which pin each other exactly.

export { pageAssets } from "./page-assets.js";
export { renderHtml, renderJunit, renderMarkdown, renderRuns, renderText } from "./render.js";
export type { View } from "./view.js";
export { VIEWS } from "./views.js";
