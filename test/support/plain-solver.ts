import {
  isGive,
  legalActions,
  NONE,
  outcome,
  piecesPlaced,
  play,
  safeActions,
  winningActions,
} from '../../src/env/position.ts';

// A minimax with no table that tries every legal action, wins at once first: the twin of the fast search.

const empties = (position) => 16 - piecesPlaced(position);

export const noEstimate = () => 0;

export function parityEstimate(position) {
  const safe = safeActions(position).length;
  return safe === empties(position) ? 0 : Math.max(7 - safe, 0) * (safe % 2 ? 1 : -1);
}

/** The score of `action` for the player who takes it, seeing `depth` placements. */
export function plainActionScore(position, action, depth = 16, estimate = noEstimate, low = -999, high = 999) {
  const next = play(position, action);
  if (isGive(action)) return 0 - plainScore(next, depth, estimate, -high, -low);
  const result = outcome(next);
  if (result !== undefined) return result === 'draw' ? 0 : 8 * empties(position);
  return depth === 1 ? 0 : plainScore(next, depth - 1, estimate, low, high);
}

export function plainScore(position, depth = 16, estimate = noEstimate, low = -999, high = 999) {
  const lastGive = depth === 1 && position.hand === NONE && empties(position) > 1;
  if (lastGive && estimate !== noEstimate && safeActions(position).length > 0) return estimate(position);
  let best = -999;
  for (const action of new Set([...winningActions(position), ...legalActions(position)])) {
    best = Math.max(best, plainActionScore(position, action, depth, estimate, Math.max(low, best), high));
    if (best >= high) break;
  }
  return best;
}

export function plainMarks(position, depth = 16) {
  const marks = Array(32).fill('.');
  for (const action of legalActions(position)) {
    const score = plainActionScore(position, action, depth, noEstimate, -1, 1);
    marks[action] = ['L', depth >= empties(position) ? 'D' : '?', 'W'][Math.sign(score) + 1];
  }
  return marks.join('');
}
