import { actionName } from '../env/notation.ts';
import { NONE, PLACE, type Position, piecesLeft, winningLines } from '../env/position.ts';
import { LINES, traitNames, traitsOf } from '../env/rules.ts';

/** Three pieces in a line that share attribute values, and the empty cell that completes it. */
export interface Threat {
  readonly cells: readonly number[];
  readonly gap: number;
  /** As in `traitsOf`. */
  readonly traits: number;
}

/** The threats that one of `pieces` can carry out: by default, any piece that is not yet placed. */
export function threatsIn(
  position: Position,
  pieces: readonly number[] = [...piecesLeft(position), position.hand].filter((piece) => piece !== NONE),
): Threat[] {
  const available = pieces.reduce((traits, piece) => traits | traitsOf(piece), 0);
  return LINES[position.rules].flatMap((cells) => {
    const gaps = cells.filter((cell) => position.cells[cell] === NONE);
    const placed = cells.map((cell) => position.cells[cell]).filter((piece) => piece !== NONE);
    const traits = placed.reduce((shared, piece) => shared & traitsOf(piece), available);
    return gaps.length === 1 && traits !== 0 ? [{ cells, gap: gaps[0], traits }] : [];
  });
}

/** The pieces still to be given that complete no line on this board. */
export function safePieces(position: Position): number[] {
  return piecesLeft(position).filter((piece) => threatsIn(position, [piece]).length === 0);
}

export function shapeOf([first, second, third]: readonly number[]): 'row' | 'column' | 'diagonal' | '2×2 square' {
  if (second - first !== third - second) return '2×2 square';
  if (second - first === 1) return 'row';
  return second - first === 4 ? 'column' : 'diagonal';
}

/** Such as "d1 completes a row of tall pieces". */
export function describeThreat({ cells, gap, traits }: Threat): string {
  return `${actionName(PLACE + gap)} completes a ${shapeOf(cells)} of ${traitNames(traits).join(' or ')} pieces`;
}

/** Such as "a1 b1 a2 b2 are all tall, in a 2×2 square", for a position that is over. */
export function describeEnd(position: Position): string {
  const lines = winningLines(position).map(({ cells, traits }) => {
    const names = cells.map((cell) => actionName(PLACE + cell)).join(' ');
    return `${names} are all ${traitNames(traits).join(' and ')}, in a ${shapeOf(cells)}`;
  });
  return lines.join('; ') || 'the board is full, with no line';
}

const SMALL_NUMBERS = 'no one two three four five six seven eight nine'.split(' ');

/** Such as "two safe pieces (3, b)". The count is a word, since digits name pieces. */
export function describeSafePieces(position: Position): string {
  const safe = safePieces(position);
  if (safe.length > 1 && safe.length === piecesLeft(position).length) return 'only safe pieces';
  const names = safe.length > 0 ? ` (${safe.map(actionName).join(', ')})` : '';
  return `${SMALL_NUMBERS[safe.length]} safe ${safe.length > 1 ? 'pieces' : 'piece'}${names}`;
}

export function describeThreats(position: Position): string {
  const threats = threatsIn(position).map(describeThreat);
  if (threats.length === 0) return 'No threats: no piece completes a line yet.';
  const count =
    position.hand === NONE
      ? `That leaves ${describeSafePieces(position)}.`
      : `Placing piece ${actionName(position.hand)} can change which pieces are safe.`;
  const safe = piecesLeft(position).length > 0 ? ` ${count}` : '';
  return `${threats.length > 1 ? 'Threats' : 'Threat'}: ${threats.join('; ')}.${safe}`;
}
