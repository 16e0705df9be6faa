// Searches a position with few empty cells to its end, with alpha-beta. That is faster than one evaluation, and exact.

import { countBits, lowestBit, maskOf, packedPiece } from '../../env/packed.ts';
import { LINES, traitsOf, type WinCondition, winnableTraits } from '../../env/rules.ts';
import { PIECES_WITH_ANY } from '../../mcts/tactics.ts';

/** Self-play may search a position with at most this many empty cells to its end. */
export const ENDGAME_CELLS = 5;

const LINE_CELLS = { standard: LINES.standard.map(maskOf), advanced: LINES.advanced.map(maskOf) };
const MOST_LINES = LINES.advanced.length;

/** The lines that can still win, and for each depth the traits that all pieces on each of them share. */
const lineCells = new Int32Array(MOST_LINES);
const shared = new Uint8Array((ENDGAME_CELLS + 1) * MOST_LINES);
let lines = 0;

/** The value for the side that is to give one of `pieces`, of which those in `safe` do not lose at once. */
function valueOfGiving(at: number, empty: number, pieces: number, safe: number, low: number, high: number): number {
  // A safe piece for the last cell draws.
  if (safe === 0 || countBits(empty) === 1) return safe === 0 ? -1 : 0;
  let best = -1;
  for (let gives = safe; gives !== 0 && best < high; gives &= gives - 1) {
    const [traits, left] = [traitsOf(lowestBit(gives)), pieces ^ (gives & -gives)];
    const enough = -Math.max(low, best);
    let reply = -1;
    for (let cells = empty; cells !== 0 && reply < enough; cells &= cells - 1) {
      const cell = cells & -cells;
      let threats = 0;
      for (let line = 0; line < lines; line++) {
        const open = lineCells[line] & (empty ^ cell);
        const after = lineCells[line] & cell ? shared[at + line] & traits : shared[at + line];
        shared[at + MOST_LINES + line] = after;
        if (open !== 0 && (open & (open - 1)) === 0) threats |= after;
      }
      const safeAfter = left & ~PIECES_WITH_ANY[threats];
      reply = Math.max(
        reply,
        valueOfGiving(at + MOST_LINES, empty ^ cell, left, safeAfter, Math.max(-high, reply), enough),
      );
    }
    best = Math.max(best, 0 - reply);
  }
  return best;
}

/** Gives -1, 0 or 1 for the packed state at `at`, whose side is to give and has these safe pieces. */
export function endgameValue(
  condition: WinCondition,
  states: Int32Array,
  at: number,
  pieces: number,
  safe: number,
): number {
  const empty = ~states[at + 2] & 0xffff;
  lines = 0;
  for (const cells of LINE_CELLS[condition.rules]) {
    let traits = cells & empty ? winnableTraits(condition) : 0;
    for (let full = cells & ~empty; full !== 0; full &= full - 1)
      traits &= traitsOf(packedPiece(states, at, lowestBit(full)));
    lineCells[lines] = cells;
    shared[lines] = traits;
    if (traits !== 0) lines++;
  }
  return valueOfGiving(0, empty, pieces, safe, -1, 1);
}
