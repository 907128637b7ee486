import type { CaseLink, PageBlock, PageSection } from "../page.js";
import { type Content, markup } from "./markup.js";

/** `content` as a link, or as it is where there is no link. Without `content`, the link says what it finds. */
export function linkMarkup(link: CaseLink | null | undefined, content?: Content): Content {
  if (!link) return content;
  if (content === undefined) return markup`<a class="to-cases" href="${link.href}">${link.text}</a>`;
  return markup`<a class="figure" href="${link.href}" title="Show ${link.text}">${content}</a>`;
}

export function withTileLinks(section: PageSection, linkFor: (metric: string) => CaseLink | undefined): PageSection {
  const blocks = section.blocks.map((block): PageBlock => {
    if (block.kind !== "tiles") return block;
    return { ...block, tiles: block.tiles.map((tile) => ({ ...tile, cases: linkFor(tile.name) })) };
  });
  return { ...section, blocks };
}
