// The rules of Quarto: what a position is, which of the 32 actions are legal, and who has won. A turn is two actions of
// one player, a placement and then a give. Positions never change; packed.ts has the form that searches use.
import { InputError, wrongArgument } from '../base/errors.ts';
import { LINES, parseRules, type Rules, traitsOf } from './rules.ts';

/** An empty cell, or an empty hand. */
export const NONE = -1;
export const ACTIONS = 32;
/** Actions below this give a piece; the others place the piece in hand on cell `action - PLACE`. */
export const PLACE = 16;

export interface Position {
  readonly rules: Rules;
  /** The piece on each of the 16 cells, or -1. */
  readonly cells: readonly number[];
  /** The piece to place, or -1 when the side to act must give one. */
  readonly hand: number;
}

/** 0 gives the first piece; 1 places it. */
export type Seat = 0 | 1;

export interface WinningLine {
  readonly cells: readonly number[];
  /** The attribute values that the four pieces share, as in `traitsOf`. */
  readonly traits: number;
}

/** The numbers of the cells, which are also those of the pieces. */
export const SIXTEEN = Array.from({ length: 16 }, (_, index) => index);

export function requirePosition(position: Position): Position {
  if (!Array.isArray(position?.cells)) throw wrongArgument(position, 'a position', 'parsePosition makes one from text');
  return position;
}

/** Whether an action gives a piece, rather than places one. */
export function isGive(action: number): boolean {
  return action < PLACE;
}

export function emptyPosition(rules: Rules = 'standard'): Position {
  return { rules: parseRules(rules), cells: SIXTEEN.map(() => NONE), hand: NONE };
}

export function piecesPlaced(position: Position): number {
  return requirePosition(position).cells.reduce((count, piece) => count + (piece === NONE ? 0 : 1), 0);
}

/** The pieces still to be given. */
export function piecesLeft(position: Position): number[] {
  const { cells, hand } = requirePosition(position);
  return SIXTEEN.filter((piece) => piece !== hand && !cells.includes(piece));
}

export function sideToAct(position: Position): Seat {
  const gives = piecesPlaced(position) + (position.hand === NONE ? 0 : 1);
  return gives % 2 === 0 ? 0 : 1;
}

export function winningLines(position: Position): WinningLine[] {
  const found: WinningLine[] = [];
  for (const cells of LINES[requirePosition(position).rules]) {
    let traits = 0xff;
    for (const cell of cells) traits &= position.cells[cell] === NONE ? 0 : traitsOf(position.cells[cell]);
    if (traits !== 0) found.push({ cells, traits });
  }
  return found;
}

/** The winner's seat, a draw, or `undefined` while the game goes on. */
export function outcome(position: Position): Seat | 'draw' | undefined {
  // The side to act changes only after a give, so whoever completed the line is still to act.
  if (winningLines(position).length > 0) return sideToAct(position);
  return position.cells.includes(NONE) ? undefined : 'draw';
}

export function isOver(position: Position): boolean {
  return outcome(position) !== undefined;
}

export function legalActions(position: Position): number[] {
  if (isOver(position)) return [];
  if (position.hand === NONE) return piecesLeft(position);
  return SIXTEEN.filter((cell) => position.cells[cell] === NONE).map((cell) => PLACE + cell);
}

/** 1 for each of the 32 actions that is legal. */
export function legalMask(position: Position): Uint8Array {
  const mask = new Uint8Array(ACTIONS);
  for (const action of legalActions(position)) mask[action] = 1;
  return mask;
}

function advance(position: Position, action: number): Position {
  if (isGive(action)) return { rules: position.rules, cells: position.cells, hand: action };
  return { rules: position.rules, cells: position.cells.with(action - PLACE, position.hand), hand: NONE };
}

function whyIllegal(position: Position, action: number): string | undefined {
  requirePosition(position);
  if (!Number.isInteger(action) || action < 0 || action >= ACTIONS) return 'an action is a whole number from 0 to 31';
  if (isOver(position)) return 'the game is over';
  if (isGive(action)) {
    if (position.hand !== NONE) return 'the piece in hand must be placed first';
    return position.cells.includes(action) ? 'that piece is already on the board' : undefined;
  }
  if (position.hand === NONE) return 'a piece must be given first';
  return position.cells[action - PLACE] === NONE ? undefined : 'that cell is taken';
}

/** The position after `action`; an illegal one is refused with the reason. */
export function play(position: Position, action: number): Position {
  const reason = whyIllegal(position, action);
  if (reason) throw new InputError(reason);
  return advance(position, action);
}

/** The attribute values that complete a line on its one empty cell. */
function threats(position: Position): number {
  let all = 0;
  for (const cells of LINES[position.rules]) {
    let traits = 0xff;
    let pieces = 0;
    for (const cell of cells) {
      if (position.cells[cell] === NONE) continue;
      traits &= traitsOf(position.cells[cell]);
      pieces++;
    }
    if (pieces === 3) all |= traits;
  }
  return all;
}

/** The placements that win at once. */
export function winningActions(position: Position): number[] {
  if (position.hand === NONE || (threats(position) & traitsOf(position.hand)) === 0) return [];
  return legalActions(position).filter((action) => winningLines(advance(position, action)).length > 0);
}

/** The actions that neither give a piece that wins at once, nor place so that every remaining piece does. */
export function safeActions(position: Position): number[] {
  const legal = legalActions(position);
  if (position.hand === NONE) {
    const hot = threats(position);
    return legal.filter((piece) => (hot & traitsOf(piece)) === 0);
  }
  const left = piecesLeft(position);
  return legal.filter((action) => {
    const next = advance(position, action);
    const hot = threats(next);
    return left.some((piece) => (hot & traitsOf(piece)) === 0) || isOver(next);
  });
}

/** The wins at once if there are any, else the safe actions, else every legal one. */
export function sensibleActions(position: Position): number[] {
  const wins = winningActions(position);
  if (wins.length > 0) return wins;
  const safe = safeActions(position);
  return safe.length > 0 ? safe : legalActions(position);
}
