import { countSafe, frameOf, hasSquares, place, survey } from './board';
import { estimate, giveReaches, placeReaches, setHorizon, win } from './search';
import { setSalt } from './table';

export { addLine, clearLines } from './board';
export { allocate, setImage } from './table';

/**
 * Whether the side to act can force a score of at least `target` in an unfinished position, given as the
 * three words of a packed state. Placements are seen down to the one made with `horizon` cells empty; 0 sees all.
 */
export function reaches(low: i32, high: i32, rest: i32, target: i32, horizon: i32): bool {
  let empties = 16;
  for (let cells = rest & 0xffff; cells; cells &= cells - 1) {
    const cell = ctz(cells);
    place(frameOf(empties--), cell, ((cell < 8 ? low : high) >> (4 * (cell & 7))) & 15);
  }
  if (empties < horizon) return target <= 0;
  setHorizon(horizon);
  setSalt(2 * horizon + i32(hasSquares));
  const frame = frameOf(empties);
  const safe = survey(frame);
  const hand = (rest >> 16) - 1;
  if (hand < 0) {
    if (safe === 0) return target <= -win(empties);
    if (empties === 1) return target <= 0;
    if (empties === horizon) return target <= estimate(popcnt(safe), empties);
    return target <= win(empties - 1) && giveReaches(empties, target);
  }
  if (((safe >> hand) & 1) === 0) return target <= win(empties);
  if (empties === 1 || empties === horizon) return target <= 0;
  countSafe(frame, hand);
  return placeReaches(empties, hand, target);
}
