import { actionName, describePiece } from '../env/notation.ts';
import { isGive, legalActions, outcome, type Position, play, type Seat, sideToAct } from '../env/position.ts';
import { type GameRecord, positionsOf } from '../env/record.ts';
import type { Value } from '../env/suite.ts';
import type { Prediction } from '../mcts/prediction.ts';

/** Gives the exact value of an unfinished position: a solver, in this thread or another. */
export type Oracle = (position: Position) => Value | Promise<Value>;

export const VALUE_NAMES: Readonly<Record<Value, string>> = { W: 'win', D: 'draw', L: 'loss' };
export const FOR_THE_OTHER: Readonly<Record<Value, Value>> = { W: 'L', D: 'D', L: 'W' };

export interface GameMistake {
  /** The action's place in the record, from 0. */
  readonly index: number;
  readonly turn: number;
  readonly seat: Seat;
  readonly action: number;
  readonly before: Value;
  readonly after: Value;
  /** The actions that would have kept the value. */
  readonly right: readonly number[];
}

/** An action's exact value for the player who takes it. */
async function judgeAction(oracle: Oracle, position: Position, action: number): Promise<Value> {
  const next = play(position, action);
  const result = outcome(next);
  if (result !== undefined) return result === 'draw' ? 'D' : 'W';
  const value = await oracle(next);
  return isGive(action) ? FOR_THE_OTHER[value] : value;
}

/** A turn is a placement and the give that follows it. They count from 1. */
export function turnOf(record: GameRecord, index: number): number {
  return 1 + record.actions.slice(0, index).filter(isGive).length;
}

/** Every action that gave away value, from the last to the first, because late positions are solved soonest. */
export async function* findMistakes(oracle: Oracle, record: GameRecord): AsyncGenerator<GameMistake> {
  const positions = positionsOf(record);
  for (let index = record.actions.length - 1; index >= 0; index--) {
    const [position, action] = [positions[index], record.actions[index]];
    const after = await judgeAction(oracle, position, action);
    const before = await oracle(position);
    if (after === before) continue;
    const right: number[] = [];
    for (const other of legalActions(position)) {
      if ((await judgeAction(oracle, position, other)) === before) right.push(other);
    }
    yield { index, turn: turnOf(record, index), seat: sideToAct(position), action, before, after, right };
  }
}

/** Such as "gave piece a (short dark round hollow)" or "placed on b2". */
export function describeAction(action: number): string {
  return describeWith('gave piece', action);
}

function describeWith(gave: string, action: number): string {
  return isGive(action)
    ? `${gave} ${actionName(action)} (${describePiece(action)})`
    : `placed on ${actionName(action)}`;
}

/** By default in the words of the `review` command, which scripts read. */
export function describeMistake(
  { turn, action, before, after }: GameMistake,
  name: string,
  deed: string = describeWith('gave', action),
): string {
  const worse = before === 'W' && after === 'L' ? ' and left a lost game' : '';
  return `Turn ${turn}: ${name} ${deed}, which threw away the ${VALUE_NAMES[before]}${worse}.`;
}

export const FAULTLESS = 'No mistakes: every action kept the best result there was.';

/** The network's first choice. Its share of the policy is left out, since people read a percentage as a chance. */
export function favouriteOf({ policy }: Prediction): number {
  return policy.indexOf(Math.max(...policy));
}
