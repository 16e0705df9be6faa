import { isGive, isOver, NONE, type Position, play, safeActions } from '../env/position.ts';
import { type Random, shuffled } from '../env/random.ts';
import { ANY_WIN, emptyCells, type Reaches, winWithin } from '../solver/score.ts';

/** The opponents that a trap is meant for: each sees this many placements ahead, and otherwise plays at random. */
const OPPONENT_DEPTHS = [2, 4, 6];

/** By the empty cells that the opponent will face: how many of our turns, and of its replies to each, are tried. */
const EFFORT: Readonly<Record<number, { readonly turns: number; readonly replies: number }>> = {
  11: { turns: 6, replies: 8 },
  10: { turns: 16, replies: 16 },
  9: { turns: 32, replies: 32 },
};
const MOST_EMPTY_CELLS = 11;

/** The rest of a turn: a give, or a placement and a give. */
interface Turn {
  readonly first: number;
  /** The position that the other player then faces. */
  readonly end: Position;
}

function safeTurns(position: Position, random: Random): Turn[] {
  const turns = safeActions(position).flatMap((first) => {
    const next = play(position, first);
    if (isGive(first)) return [{ first, end: next }];
    return isOver(next) ? [] : safeActions(next).map((give) => ({ first, end: play(next, give) }));
  });
  return shuffled(random, turns);
}

/** The chance that the side to act throws away the draw, summed over the opponents. */
function chanceOfError(reaches: Reaches, position: Position, replies: readonly Turn[]): number {
  const losing = replies.filter(({ end }) => reaches(end, ANY_WIN));
  if (losing.length === 0) return 0;
  return OPPONENT_DEPTHS.reduce((sum, depth) => {
    const unseen = losing.filter(({ end }) => !reaches(end, winWithin(position, depth))).length;
    // One more sound reply than was sampled: a drawn position always has one.
    return sum + unseen / (unseen + replies.length - losing.length + 1);
  }, 0);
}

/** In a drawn position, the drawing action after which the opponent is likeliest to err; `undefined` if too early. */
export function bestTrap(reaches: Reaches, position: Position, random: Random): number | undefined {
  const faced = emptyCells(position) - (position.hand === NONE ? 0 : 1);
  if (faced > MOST_EMPTY_CELLS) return undefined;
  const effort = EFFORT[faced] ?? { turns: Number.POSITIVE_INFINITY, replies: Number.POSITIVE_INFINITY };
  let best: { action?: number; chance: number } = { chance: -1 };
  let tried = 0;
  for (const { first, end } of safeTurns(position, random)) {
    if (reaches(end, ANY_WIN)) continue;
    const chance = chanceOfError(reaches, end, safeTurns(end, random).slice(0, effort.replies));
    if (chance > best.chance) best = { action: first, chance };
    if (++tried === effort.turns) break;
  }
  return best.action;
}
