import type { Envelope } from "@decguard/judge/internal";
import type { Briefing } from "./briefing/briefing.js";
import type { Layout } from "./html/page.js";
import type * as Pages from "./html/pages/index.js";
import type { NamedSections, Outline, ViewOptions } from "./outline/outline.js";

/** How one kind of document is shown. */
export interface View<Stored, Sections = NamedSections> {
  /** What every format says. */
  outline(document: Stored, options: ViewOptions): Outline<Sections>;
  /** What the first screen of the HTML page says. */
  briefing(document: Stored): Briefing;
  /** Lays out the HTML page. `pages` is handed in so that it is loaded only when a page is asked for. */
  page(pages: typeof Pages, document: Stored, sections: Sections, options: ViewOptions): Layout<Sections>;
}

/** A document with all that it takes to show it. */
export interface Shown {
  document: Envelope;
  /** The view of the document's kind. */
  view: View<Envelope>;
  /** Where the document's JSON is stored, for the commands that a view suggests. */
  path?: string | undefined;
}
