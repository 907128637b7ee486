import type { Document } from "../documents/document.js";
import { textView } from "./render.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export function renderHtml(document: Document, { path }: { path?: string }): string {
  const text = textView(document, { path }).replace(/[&<>]/g, (char) => ENTITIES[char] ?? char);
  return `<!doctype html>\n<meta charset="utf-8">\n<title>DecGuard</title>\n<pre>${text}</pre>\n`;
}
