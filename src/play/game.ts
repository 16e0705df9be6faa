// A game with a person in it, as the page and the terminal both play it: the seats, undo and redo, and the result in
// words. The other files of this folder coach that person with the solver, and make the lesson, the puzzles and the bot.
import { InputError } from '../base/errors.ts';
import { counted } from '../base/format.ts';
import { isOver, type Position, type Seat, sideToAct } from '../env/position.ts';
import { formatRecord, type GameRecord, positionsOf, resultOf } from '../env/record.ts';
import { turnOf } from './coach.ts';
import type { Opponent } from './levels.ts';
import { describeEnd } from './threats.ts';

export const YOU = 'You';
const TWO_PEOPLE = ['Player 1', 'Player 2'] as const;

/** The computer's part in a game. */
export interface Computer {
  readonly seat: Seat;
  /** The opponent's id. */
  readonly opponent: string;
}

/** Who sits where is settled when a game begins, and never changes. */
export interface Seats {
  readonly names: readonly [string, string];
  /** A game between two people has no computer. */
  readonly computer?: Computer;
}

/** A game with a person in it. The actions from `shown` on have been taken back, and can be redone. */
export interface Game extends Omit<GameRecord, 'names'>, Seats {
  readonly shown: number;
  /** Played with hints or second tries, or begun elsewhere: its result is not counted. */
  readonly practice?: boolean;
}

type Named = Pick<Opponent, 'id' | 'name'>;

export function otherSeat(seat: Seat): Seat {
  return seat === 0 ? 1 : 0;
}

/** A person against `opponent`, who takes `seat`; without an opponent, two people. */
export function seatsFor(opponent?: Named, seat: Seat = 1): Seats {
  if (!opponent) return { names: TWO_PEOPLE };
  return { names: seat === 0 ? [opponent.name, YOU] : [YOU, opponent.name], computer: { seat, opponent: opponent.id } };
}

export function newGame(start: Position, seats: Seats): Game {
  return { start, actions: [], shown: 0, ...seats };
}

/** Refuses a finished position. The person has it on the screen, so the message does not repeat it. */
export function requireNotOver(position: Position): Position {
  if (isOver(position)) throw new InputError(`the game is over, as ${describeEnd(position)}`);
  return position;
}

/** A new game in which the person has the move. */
export function gameFrom(start: Position, opponent?: Named): Game {
  return newGame(start, seatsFor(opponent, otherSeat(sideToAct(start))));
}

/** A record keeps its names. The computer takes a seat only where they say that it sat there against the person. */
export function gameOf(record: GameRecord, opponents: readonly Named[]): Game {
  const { names = TWO_PEOPLE } = record;
  const seat = names[0] === YOU ? 1 : 0;
  const opponent = opponents.find(({ name }) => name === names[seat] && names[otherSeat(seat)] === YOU);
  return { ...record, shown: record.actions.length, ...(opponent ? seatsFor(opponent, seat) : { names }) };
}

export function hasOwnNames({ names }: Seats): boolean {
  return names.some((name, seat) => name !== TWO_PEOPLE[seat]);
}

/** The game as far as it is shown. */
export function recordOf(game: Game): GameRecord {
  const { start, actions, shown, names, forfeit } = game;
  const ending = forfeit && shown === actions.length && { forfeit };
  return { start, actions: actions.slice(0, shown), ...(hasOwnNames(game) && { names }), ...ending };
}

export function currentPosition(game: Game): Position {
  return positionsOf(game)[game.shown];
}

/** The name of the side to act in `position`, and then the other's. */
export function sidesIn({ names }: Seats, position: Position): readonly [string, string] {
  return sideToAct(position) === 0 ? names : [names[1], names[0]];
}

export function showsTheEnd(game: Game): boolean {
  return resultOf(recordOf(game)) !== undefined;
}

export function isComputersTurn(game: Game): boolean {
  return !showsTheEnd(game) && sideToAct(currentPosition(game)) === game.computer?.seat;
}

export function hasPersonActed(game: Game): boolean {
  return game.actions.some((_, shown) => !isComputersTurn({ ...game, shown }));
}

/** Whether `game` is `earlier`, or `earlier` played on. */
export function continues(game: Game, earlier: Game): boolean {
  return (
    earlier.actions.every((action, index) => action === game.actions[index]) &&
    formatRecord({ ...game, actions: earlier.actions }) === formatRecord(earlier) &&
    game.computer?.opponent === earlier.computer?.opponent
  );
}

/** Drops what was taken back, so that play can go on from the position shown. */
export function cutShort(game: Game): Game {
  if (game.shown === game.actions.length) return game;
  const { forfeit: _, ...rest } = game;
  return { ...rest, actions: game.actions.slice(0, game.shown), practice: true };
}

/** Takes a legal action in the position shown. */
export function withAction(game: Game, action: number): Game {
  const cut = cutShort(game);
  return { ...cut, actions: [...cut.actions, action], shown: game.shown + 1 };
}

/** Back to a person's last choice, past the computer's reply; `undefined` if there was none. */
export function undone(game: Game): Game | undefined {
  for (let shown = game.shown - 1; shown >= 0; shown--) {
    if (!isComputersTurn({ ...game, shown })) return { ...game, shown };
  }
  return undefined;
}

/** Whether all that was taken back is one turn of a person's, with any reply, in a game that had not ended. */
export function undoesSlip(game: Game): boolean {
  const undoneByPerson = [...game.actions.keys()]
    .slice(game.shown)
    .filter((shown) => !isComputersTurn({ ...game, shown }));
  return resultOf(game) === undefined && new Set(undoneByPerson.map((index) => turnOf(game, index))).size <= 1;
}

export function redone(game: Game): Game | undefined {
  for (let shown = game.shown + 1; shown <= game.actions.length; shown++) {
    if (shown === game.actions.length || !isComputersTurn({ ...game, shown })) return { ...game, shown };
  }
  return undefined;
}

/** Who won and how, or `undefined` while the game goes on. */
export function describeResult(record: GameRecord): { readonly headline: string; readonly how: string } | undefined {
  const { names = TWO_PEOPLE, forfeit } = record;
  const result = resultOf(record);
  if (result === undefined) return undefined;
  const how = forfeit
    ? `${names[forfeit.seat]} forfeited (${forfeit.cause})`
    : describeEnd(positionsOf(record)[record.actions.length]);
  return { headline: result === 'draw' ? 'A draw' : `${names[result]} won`, how };
}

/** Enough to pick a game from a list, such as "You against Careful: Careful won, 17 moves". */
export function summarize(record: GameRecord): string {
  const { start, actions, names = TWO_PEOPLE } = record;
  const result = describeResult(record)?.headline.replace('A draw', 'a draw') ?? 'unfinished';
  const length = counted(actions.length, 'move');
  return `${names.join(' against ')}: ${result}, ${length}${start.rules === 'standard' ? '' : `, ${start.rules} rules`}`;
}
