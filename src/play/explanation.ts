import { counted } from '../base/format.ts';
import { actionName } from '../env/notation.ts';
import {
  isGive,
  isOver,
  legalActions,
  NONE,
  outcome,
  PLACE,
  type Position,
  piecesPlaced,
  play,
} from '../env/position.ts';
import { positionsOf } from '../env/record.ts';
import { traitNames } from '../env/rules.ts';
import type { Value } from '../env/suite.ts';
import type { Solver } from '../solver/solver.ts';
import { FOR_THE_OTHER } from './coach.ts';
import { YOU } from './game.ts';
import { describeSafePieces, describeThreat, safePieces, shapeOf, type Threat, threatsIn } from './threats.ts';

/** The exact facts about an action, from which its sentences are made. */
export interface Explanation {
  readonly position: Position;
  readonly action: number;
  /** For the player who takes the action. */
  readonly value: Value;
  /** After a win or a loss, best play to the end: the winner hurries and the loser resists. Empty after a draw. */
  readonly line: readonly number[];
  /** After a draw, the next actions that hold it. Left out in the opening, where they take long to find. */
  readonly holding?: readonly number[];
}

/** Whoever takes the action, and the other player. */
export type Sides = readonly [string, string];

const YOU_AND_OPPONENT: Sides = [YOU, 'your opponent'];

/** A line with more placements before the safe pieces can be counted is too long for a sentence. */
const MOST_PLACEMENTS_TOLD = 2;
const OPENING_PIECES = 4;

export function explain(solver: Solver, position: Position, action: number): Explanation {
  const next = play(position, action);
  if (isOver(next)) return { position, action, value: outcome(next) === 'draw' ? 'D' : 'W', line: [] };
  const value = solver.value(next);
  if (value !== 'D') {
    const line = solver.solve(next, { line: true }).line ?? [];
    return { position, action, value: isGive(action) ? FOR_THE_OTHER[value] : value, line };
  }
  if (piecesPlaced(next) <= OPENING_PIECES) return { position, action, value, line: [] };
  const marks = solver.actionValues(next);
  return { position, action, value, line: [], holding: legalActions(next).filter((each) => marks[each] === 'D') };
}

/** How many turns, of both players, follow this one in a won or lost game. */
export function turnsToEnd({ line }: Explanation): number {
  return line.filter((action) => !isGive(action)).length;
}

/** Higher is better: the quickest win, then a draw, then the longest resistance. */
function meritOf(explanation: Explanation): number {
  return { W: 1, D: 0, L: -1 }[explanation.value] / (1 + turnsToEnd(explanation));
}

export function bestFirst(explanations: readonly Explanation[]): Explanation[] {
  return explanations.toSorted((a, b) => meritOf(b) - meritOf(a));
}

/** The best action; among equals, the network's favourite. */
export function bestOf(explanations: readonly Explanation[], favourite?: number): Explanation {
  return bestFirst([...explanations.filter(({ action }) => action === favourite), ...explanations])[0];
}

/** The network's first choice, set against the best action. */
export function describeFavourite(favourite: Explanation, best: Explanation): string {
  const choice = `would choose ${isGive(favourite.action) ? 'piece ' : ''}${actionName(favourite.action)}`;
  return favourite.value === best.value
    ? `The network, which can be wrong, ${choice}.`
    : `The network is wrong here: it ${choice}, which ${describeValue(favourite)}.`;
}

/** Such as "loses in 3 turns". */
export function describeValue(explanation: Explanation): string {
  if (explanation.value === 'D') return 'draws';
  const turns = turnsToEnd(explanation);
  const when = turns === 0 ? 'at once' : `in ${counted(turns, 'turn')}`;
  return `${explanation.value === 'W' ? 'wins' : 'loses'} ${when}`;
}

/** The threats that a reason speaks of: those that the piece carries out, or else those that the action leaves. */
export function threatsBehind({ position, action }: Explanation): Threat[] {
  const carriedOut = threatsIn(position, [isGive(action) ? action : position.hand]);
  const here = carriedOut.filter(({ gap }) => PLACE + gap === action);
  if (here.length > 0) return here;
  return carriedOut.length > 0 ? carriedOut : threatsIn(play(position, action));
}

function describeCompletion(piece: number, threat: Threat): string {
  // One shared value is reason enough.
  const traits = threat.traits & -threat.traits;
  return `piece ${actionName(piece)} is ${traitNames(traits)[0]}, and ${describeThreat({ ...threat, traits })}`;
}

function describeBlock({ position, action }: Explanation): string {
  const blocked = threatsIn(position).find(({ gap }) => PLACE + gap === action);
  return blocked ? `blocks a ${shapeOf(blocked.cells)} of ${traitNames(blocked.traits).join(' or ')} pieces and ` : '';
}

/** Whoever loses has, in the end, no safe piece to give. This says where that count begins. */
function describeCountdown(explanation: Explanation, [mover, other]: Sides): string {
  const { position, action, value, line } = explanation;
  const loser = value === 'L' ? mover : other;
  const end = loser === YOU ? 'you run out first' : `${loser} runs out first`;
  const actions = [action, ...line];
  const positions = positionsOf({ start: position, actions });
  // The last give of all is the one that is not safe.
  const countHolds = (index: number): boolean =>
    positions[index].hand === NONE &&
    safePieces(positions[index]).length === actions.slice(index).filter(isGive).length - 1;
  const from = positions.findIndex((_, index) => index > 0 && countHolds(index));
  const count = describeSafePieces(positions[from]);
  // Another cell may leave as many safe pieces, and a way to change their number.
  const isFinal = safePieces(positions[from]).length > 0 ? ', and cannot turn the count' : '';
  if (from === 1) return `this ${describeBlock(explanation)}leaves ${count}: ${end}${isFinal}`;
  const placements = describePlacements(positions[1], actions.slice(1, from));
  return placements.length <= MOST_PLACEMENTS_TOLD
    ? `best play, ${placements.join(' and ')}, leaves ${count}: ${end}`
    : `best play begins with ${placements[0]}; then the safe pieces dwindle, and ${end}`;
}

const OR = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** A losing action can be safe too, and leave as many safe pieces. Only what can follow tells a draw from it. */
function describeDraw(explanation: Explanation): string {
  const { position, action, holding } = explanation;
  const kind = isGive(action) ? 'cell' : 'piece';
  const isEvery = holding?.length === legalActions(play(position, action)).length;
  const some = !holding ? `some ${kind}` : isEvery ? `any ${kind}` : `${kind} ${OR.format(holding.map(actionName))}`;
  return isGive(action)
    ? `piece ${actionName(action)} is safe: it wins on no cell, now or later, and draws on ${some}`
    : `this ${describeBlock(explanation)}leaves ${some} to hold the draw, and none to force a win`;
}

/** Each such as "piece 3 on b2". */
export function describePlacements(start: Position, actions: readonly number[]): string[] {
  const positions = positionsOf({ start, actions });
  return actions.flatMap((action, index) =>
    isGive(action) ? [] : [`piece ${actionName(positions[index].hand)} on ${actionName(action)}`],
  );
}

function describeReason(explanation: Explanation, sides: Sides): string {
  const { position, action, value } = explanation;
  const piece = isGive(action) ? action : position.hand;
  const next = play(position, action);
  if (threatsIn(position, [piece]).length > 0) {
    const completion = describeCompletion(piece, threatsBehind(explanation)[0]);
    return isGive(action) || isOver(next) ? completion : `this misses a win at once: ${completion}`;
  }
  if (isOver(next)) return 'the board is full, with no line';
  return value === 'D' ? describeDraw(explanation) : describeCountdown(explanation, sides);
}

/** Such as "Giving piece 7 loses in 1 turn. Piece 7 is tall, and d1 completes a row of tall pieces." */
export function describeExplanation(explanation: Explanation, sides: Sides = YOU_AND_OPPONENT): string {
  const { action } = explanation;
  const reason = describeReason(explanation, sides);
  const deed = `${isGive(action) ? 'Giving piece' : 'Placing on'} ${actionName(action)}`;
  return `${deed} ${describeValue(explanation)}. ${reason[0].toUpperCase()}${reason.slice(1)}.`;
}
