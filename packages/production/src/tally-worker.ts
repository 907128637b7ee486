import { type Job, PieceCounter } from "./reading/piece-counter.js";
import type { Piece } from "./reading/pieces.js";

/** Kept from piece to piece: with thousands of groups, handing tallies over takes longer than reading a piece. */
let counter: PieceCounter | undefined;

export function count({ job, piece }: { job: Job; piece: Piece }) {
  counter ??= new PieceCounter(job);
  return counter.count(piece);
}

export function leaders() {
  return counter?.draw?.leaders() ?? [];
}

export function tallies() {
  return counter?.tally.toJSON();
}
