import { messageOf } from '../base/errors.ts';
import { createRandom } from '../base/random.ts';
import { formatPosition } from '../env/notation.ts';
import { randomOpening } from '../env/opening.ts';
import { isOver, type Position, play, type Seat, sideToAct } from '../env/position.ts';
import { type GameRecord, positionsOf, resultOf } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import type { Player } from '../players/player.ts';
import { ProgramFault } from './players/program-fault.ts';

/** The seed travels with the position, so that the answer does not depend on which thread is asked, or when. */
export interface Question {
  readonly position: Position;
  readonly seed: string;
}

export interface Answer {
  readonly action: number;
  readonly milliseconds: number;
}

export type Ask = (question: Question) => Promise<Answer>;

/** `move` and `accuracy` both ask this way, so one repeats the answers of the other. */
export function nthQuestion(position: Position, seed: number, index: number): Question {
  return { position, seed: `${seed}/position/${index}` };
}

export function asking(player: Player): Ask {
  return async ({ position, seed }) => {
    const random = createRandom(seed);
    const start = performance.now();
    const action = await player.act(position, random);
    const milliseconds = performance.now() - start;
    try {
      play(position, action);
    } catch (error) {
      const where = `in position "${formatPosition(position)}"`;
      throw new Error(`a player took the illegal action ${action} (${messageOf(error)}) ${where}`);
    }
    return { action, milliseconds };
  };
}

export interface Pairing {
  readonly rules: Rules;
  readonly opening: number;
  readonly seed: number;
  /** Games 2n and 2n + 1 share an opening. The first player has seat 0 in even games. */
  readonly game: number;
  /** The pairs of a tournament share their openings, but not their luck. */
  readonly pair?: number;
  /** A program's fault loses it the game, instead of being thrown. */
  readonly forfeits?: boolean;
}

export interface PlayedGame {
  readonly record: GameRecord;
  /** The first player's: 1, 0.5 or 0. */
  readonly score: number;
}

export function openingOf({ rules, opening, seed, game }: Pairing): GameRecord {
  return randomOpening(rules, opening, createRandom(seed, 'opening', game >> 1));
}

/** Which of the two players, 0 or 1, has the seat. */
export function playerIn(seat: Seat, { game }: Pairing): number {
  return (seat + game) % 2;
}

/** What a player is asked once `taken` actions of the game have been taken. */
export function gameQuestion(position: Position, { seed, game, pair }: Pairing, taken: number): Question {
  return { position, seed: `${seed}/game/${game}/${taken}${pair ? `/pair/${pair}` : ''}` };
}

/** Takes a game that has ended. */
export function scored(record: GameRecord, pairing: Pairing): PlayedGame {
  const winner = resultOf(record);
  return { record, score: typeof winner === 'number' ? 1 - playerIn(winner, pairing) : 0.5 };
}

async function playGame(players: readonly Ask[], pairing: Pairing): Promise<PlayedGame> {
  const begun = openingOf(pairing);
  const record = { start: begun.start, actions: [...begun.actions] };
  for (let position = positionsOf(begun)[pairing.opening]; !isOver(position); ) {
    const seat = sideToAct(position);
    try {
      const { action } = await players[playerIn(seat, pairing)](gameQuestion(position, pairing, record.actions.length));
      record.actions.push(action);
      position = play(position, action);
    } catch (error) {
      if (!(pairing.forfeits && error instanceof ProgramFault)) throw error;
      return scored({ ...record, forfeit: { seat, cause: `${error.kind}: ${error.detail}` } }, pairing);
    }
  }
  return scored(record, pairing);
}

/** The work that players can be set, by a name that can go to a worker. */
export const TRIALS = {
  answer: ([ask]: readonly Ask[], question: Question): Promise<Answer> => ask(question),
  game: playGame,
};

export type TrialName = keyof typeof TRIALS;
export type TrialInput<Name extends TrialName> = Parameters<(typeof TRIALS)[Name]>[1];
export type TrialResult<Name extends TrialName> = Awaited<ReturnType<(typeof TRIALS)[Name]>>;

export async function runTrials<Name extends TrialName>(
  name: Name,
  players: readonly Ask[],
  inputs: readonly TrialInput<Name>[],
): Promise<TrialResult<Name>[]> {
  const results: unknown[] = [];
  for (const input of inputs) results.push(await TRIALS[name](players, input as never));
  return results as TrialResult<Name>[];
}
