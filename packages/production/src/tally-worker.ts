export { tallyPiece as default } from "./reading/tally-piece.js";
