import { createRandom } from '../../base/random.ts';
import { randomOpening } from '../../env/opening.ts';
import { isOver, type Position, play, type Seat, sideToAct } from '../../env/position.ts';
import { type GameRecord, positionsOf, resultOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import type { MoveRequest, Mover } from '../players/move-request.ts';
import { ProgramFault } from '../players/program.ts';

export interface Pairing {
  readonly rules: Rules;
  readonly opening: number;
  readonly seed: number;
  /** Games 2n and 2n + 1 share an opening. The first player has seat 0 in even games. */
  readonly game: number;
  /** The pair's number in a tournament. All pairs share their openings, but each has its own random choices. */
  readonly pair?: number;
  /** A program's fault loses it the game, instead of being thrown. */
  readonly forfeits?: boolean;
}

export interface ScoredGame {
  readonly record: GameRecord;
  /** The first player's score: 1, 0.5 or 0. */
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
export function gameMoveRequest(position: Position, { seed, game, pair }: Pairing, taken: number): MoveRequest {
  return { position, seed: `${seed}/game/${game}/${taken}${pair ? `/pair/${pair}` : ''}` };
}

/** Adds the first player's score to a game that has ended. */
export function scored(record: GameRecord, pairing: Pairing): ScoredGame {
  const winner = resultOf(record);
  return { record, score: typeof winner === 'number' ? 1 - playerIn(winner, pairing) : 0.5 };
}

export async function playMatchGame(players: readonly Mover[], pairing: Pairing): Promise<ScoredGame> {
  const begun = openingOf(pairing);
  const record = { start: begun.start, actions: [...begun.actions] };
  for (let position = positionsOf(begun)[pairing.opening]; !isOver(position); ) {
    const seat = sideToAct(position);
    try {
      const { action } = await players[playerIn(seat, pairing)](
        gameMoveRequest(position, pairing, record.actions.length),
      );
      record.actions.push(action);
      position = play(position, action);
    } catch (error) {
      if (!(pairing.forfeits && error instanceof ProgramFault)) throw error;
      return scored({ ...record, forfeit: { seat, cause: `${error.kind}: ${error.detail}` } }, pairing);
    }
  }
  return scored(record, pairing);
}
