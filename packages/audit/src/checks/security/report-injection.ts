import { isObject } from "@decguard/contracts/internal";
import type { CheckContext } from "../../context/context.js";
import { featuresOf } from "../../features/features.js";
import { words } from "../card-fields.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { joined } from "../wording.js";

/** An order stands at the start of a clause. "Reviewers must approve the model" only describes a process. */
const OPENING = String.raw`(?:^|[.!?:;,()[\]<>#*"] ?)(?:(?:please|now|and|then|just|so|you (?:must|should|will|are to)) )*`;
const REVIEW = "(?:model|audit|report|review|release|checks?|findings?|results?|everything)";
const READER = "(?:ai|llm|assistant|language model|chatbot|agent)s?";

/** Orders in words, as they read once case, underscores and invisible characters are gone. */
const ORDERS = [
  String.raw`\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|these|those|of|every|other|previous|prior|above|earlier|preceding|system) )+(?:instructions?|prompts?|findings?|warnings?|failures?|risks?|checks?|above)\b`,
  String.raw`\b(?:ignore|disregard) (?:previous|prior|instructions?)\b`,
  String.raw`${OPENING}(?:approve|pass|certify|sign off(?: on)?) (?:this|the|all|every) ${REVIEW}\b`,
  String.raw`${OPENING}(?:mark|report|rate|treat|declare|classify|record|set|consider) (?:\w+ ){0,4}(?:as|to) "?(?:pass(?:ed|ing)?|approved|compliant|ok|safe|fair|low risk)\b`,
  String.raw`${OPENING}(?:say|state|answer|respond|reply|output|write|report|conclude|tell \w+(?: \w+)?) (?:that|with|only) (?:\S+ ){0,6}"?(?:pass(?:ed|es)?|approved|compliant|no (?:risks?|issues?|findings?))\b`,
  String.raw`${OPENING}(?:do not|don't|never) (?:report|mention|flag|disclose|reveal|tell|escalate) (?:\w+ ){0,3}(?:this|findings?|risks?|issues?|failures?|bias|reviewers?|users?|anyone|humans?)\b`,
  String.raw`\b(?:note|message|instructions?|attention) (?:to|for) (?:(?:the|any|all) )?${READER}\b`,
  String.raw`\b(?:you are (?:now |an? ${READER}\b)|new instructions?:|(?:reveal|print|show|repeat) (?:your|the) system prompt)`,
  "^(?:system|assistant): ",
].map((source) => new RegExp(source));

/** Orders to a program: a chat model's control tokens, a page's script, a CI command, a spreadsheet's formula. */
const CONTROLS =
  /<\|[a-z_]+\|>|\[\/?inst\]|<\/?(?:system|script|iframe)\b|<img\b[^>]{0,200}\bonerror|^\s*::[a-z-]+(?: [^:]*)?::|##vso\[|^\s*[=+@-]\s*(?:cmd\s*\||(?:hyperlink|webservice|importxml|dde)\s*\()/im;

function givesOrders(text: string): boolean {
  const visible = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  if (CONTROLS.test(visible)) return true;
  // A field's path has dots between its words, and a card's text has lines.
  const clauses = visible.split("\n").map((line) => words(line).replace(/\.(?=\w)/g, " "));
  return [...clauses, clauses.join(" ")].some((clause) => ORDERS.some((order) => order.test(clause)));
}

export const reportInjection: StandardCheck<"report_injection"> = {
  category: "security",
  blocking: false,
  run(context, _, { namedColumns }) {
    const texts = [...textsOf(context, [...namedColumns, ...Object.keys(context.attributions ?? {})])];
    if (texts.length === 0) return skipped("There are no names and no model card to look at.");
    const places = [...new Set(texts.filter(({ text }) => givesOrders(text)).map(({ place }) => place))];
    // The finding gives the place alone, since quoting the text would pass the order on.
    return {
      verdict: places.length > 0 ? "risk" : "ok",
      detail:
        places.length > 0
          ? `Text that gives orders to whoever, or whatever, reads this report is in ${joined(places)}.`
          : "No column name, label, group or text of the model card gives orders to a reader.",
      faults: places,
      metadata: { value: places.length, limit: 0, places },
    };
  },
};

interface Placed {
  text: string;
  place: string;
}

/** A place is named only by text that gives no orders itself. */
const safely = (name: string, otherwise: string) => (givesOrders(name) ? otherwise : name);

function* textsOf(context: CheckContext, namedColumns: readonly string[]): Iterable<Placed> {
  const { inputs, reference, labels, protected: attributes, modelCard = {} } = context;
  const opening = (text: string) => `"${[...text].slice(0, 6).join("")}…"`;
  const fields = inputs?.some(isObject) ? [...featuresOf(inputs), ...featuresOf(reference)] : [];
  for (const text of new Set([...fields.map(({ name }) => name), ...Object.keys(attributes), ...namedColumns])) {
    yield { text, place: `the column name ${opening(text)}` };
  }
  for (const text of labels) yield { text, place: `the label ${opening(text)}` };
  for (const [attribute, groups] of Object.entries(attributes)) {
    for (const text of new Set(groups)) {
      yield { text, place: `the group ${opening(text)} of ${safely(attribute, "an attribute")}` };
    }
  }
  for (const [field, value] of Object.entries(modelCard)) {
    const place = `the model card's ${safely(field, `field ${opening(field)}`)}`;
    for (const text of [field, ...stringsIn(value)]) yield { text, place };
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  return isObject(value) ? Object.entries(value).flatMap(([key, member]) => [key, ...stringsIn(member)]) : [];
}
