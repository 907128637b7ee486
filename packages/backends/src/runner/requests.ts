import { hash } from "node:crypto";
import { canonicalJson, forModel, itemAt, type JudgedDecision, sha256 } from "@decguard/contracts/internal";
import type { Capabilities, ShownDecision } from "../request.js";
import type { Question } from "./question.js";

/** Returns a function from a question to the decision as the model sees it. Descriptions follow their labels. */
export function decisionPresenter(decision: JudgedDecision): (question: Question) => ShownDecision {
  const plain = { ...forModel(decision), positions: [...decision.labels.keys()] };
  const described = new Map(Object.entries(decision.descriptions ?? {}));
  return ({ shown }) => {
    if (!shown) return plain;
    const { labels, positions } = shown;
    const descriptions = labels.flatMap((label, index) => {
      const description = described.get(itemAt(decision.labels, itemAt(positions, index)));
      return description === undefined ? [] : [[label, description] as const];
    });
    return {
      ...plain,
      labels,
      positions,
      ...(plain.descriptions && { descriptions: Object.fromEntries(descriptions) }),
    };
  };
}

/** Returns a hash of the whole request and its repeat number. The order of an input's keys counts: a model sees it. */
export function questionHasher(decision: JudgedDecision): (question: Question) => string {
  const prefix = sha256(canonicalJson(forModel(decision))).slice(0, 32);
  const isPlain = ({ labels, positions }: NonNullable<Question["shown"]>) =>
    decision.labels.every((label, index) => labels[index] === label && positions[index] === index);
  return ({ caseId, input, shown, repeat = 0 }) => {
    const labels = shown && !isPlain(shown) ? [shown.labels, shown.positions] : null;
    return hash("sha256", prefix + JSON.stringify([caseId, input, labels, repeat]), "base64url");
  };
}

/** 96 bits, so that no two requests of a run meet, and no dataset has such an id by chance. */
const SUFFIX_LENGTH = 16;

/**
 * Returns a function from a question to the id that the model is sent. It follows from the question alone, so one
 * request has one id in every run, shard and replay.
 */
export function requestNamer(decision: JudgedDecision, { seesInput }: Capabilities): (question: Question) => string {
  const hashOf = questionHasher(decision);
  return (question) => {
    const { caseId, variant, repeat } = question;
    // A backend that is not sent the input has nothing but the id to find the case by.
    if (!seesInput || !(variant || repeat)) return caseId;
    return `${caseId}~${hashOf(question).slice(0, SUFFIX_LENGTH)}`;
  };
}
