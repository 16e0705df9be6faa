import { playGame } from './matches/game.ts';
import type { Answer, Ask, MoveRequest } from './players/move-request.ts';

/** The work that players can be set, by a name that can go to a worker. */
export const DUTIES = {
  answer: ([ask]: readonly Ask[], question: MoveRequest): Promise<Answer> => ask(question),
  game: playGame,
};

export type DutyName = keyof typeof DUTIES;
export type DutyInput<Name extends DutyName> = Parameters<(typeof DUTIES)[Name]>[1];
export type DutyResult<Name extends DutyName> = Awaited<ReturnType<(typeof DUTIES)[Name]>>;

export async function runDuties<Name extends DutyName>(
  name: Name,
  players: readonly Ask[],
  inputs: readonly DutyInput<Name>[],
): Promise<DutyResult<Name>[]> {
  const results: unknown[] = [];
  for (const input of inputs) results.push(await DUTIES[name](players, input as never));
  return results as DutyResult<Name>[];
}
