import { isObject, valueAt } from "@decguard/contracts/internal";
import type { Profile } from "./profile.js";

/**
 * Where a column of chat messages has the user's text, and the assistant's answer if it ends in one. Undefined unless
 * every row has just one turn, since the last message of a longer talk is not all that the model was asked.
 */
export function chatPaths({ rows }: Profile, name: string): { input: string; answer?: string } | undefined {
  const turns = new Set(rows.map((row) => turnsIn(valueAt(row, [name]))));
  if (turns.size > 1) return undefined;
  if (turns.has("user")) return { input: `${name}.-1.content` };
  if (turns.has("user assistant")) return { input: `${name}.-2.content`, answer: `${name}.-1.content` };
  return undefined;
}

/** The roles of the messages that follow the instructions, such as `user assistant`. */
function turnsIn(messages: unknown): string | undefined {
  if (!Array.isArray(messages)) return undefined;
  const roles = messages.map((item) => (isObject(item) && typeof item.content === "string" ? item.role : undefined));
  return roles.slice(roles.findIndex((role) => role !== "system" && role !== "developer")).join(" ");
}
