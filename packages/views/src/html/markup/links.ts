import type { CaseLink } from "../page.js";
import { type Content, markup } from "./markup.js";

/** `content` as a link, or as it is where there is no link. Without `content`, the link says what it finds. */
export function linkMarkup(link: CaseLink | null | undefined, content?: Content): Content {
  if (!link) return content;
  if (content === undefined) return markup`<a class="to-cases" href="${link.href}">${link.text}</a>`;
  return markup`<a class="figure" href="${link.href}" title="Show ${link.text}">${content}</a>`;
}
