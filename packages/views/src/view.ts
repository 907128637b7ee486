import type { Briefing } from "./briefing/briefing.js";
import type { Layout, PageOptions } from "./html/page.js";
import type * as Pages from "./html/pages.js";
import type { NamedSections, Outline, ViewOptions } from "./outline.js";

/** How one kind of document is shown. */
export interface View<Stored, Sections = NamedSections> {
  /** What every view says. */
  outline(document: Stored, options: ViewOptions): Outline<Sections>;
  /** What the first screen of the HTML page says. */
  briefing(document: Stored): Briefing;
  /** Lays out the HTML page. `pages` is handed in so that it is loaded only when a page is asked for. */
  page(pages: typeof Pages, document: Stored, sections: Sections, options: PageOptions): Layout<Sections>;
}
