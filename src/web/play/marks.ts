// What is drawn over the table, and said of each cell and piece.
import { actionName, describePiece } from '../../env/notation.ts';
import { isGive, NONE, PLACE, type Position, winningLines } from '../../env/position.ts';
import { LINES, traitNames } from '../../env/rules.ts';
import { VALUE_NAMES } from '../../play/coach.ts';
import { describeValue } from '../../play/explanation.ts';
import { shapeOf } from '../../play/threats.ts';
import { svg } from './dom.ts';
import type { TableView } from './view.ts';

/** A few characters on a cell or a piece, and the same for a screen reader. */
export interface Mark {
  readonly text: string;
  readonly kind: string;
  readonly spoken: string;
}

export function pieceAt(position: Position, action: number): number {
  if (!isGive(action)) return position.cells[action - PLACE];
  return action === position.hand || position.cells.includes(action) ? NONE : action;
}

export function labelOf(position: Position, action: number): string {
  const piece = pieceAt(position, action);
  if (!isGive(action)) return `Cell ${actionName(action)}, ${piece === NONE ? 'empty' : describePiece(piece)}`;
  const whereabouts = action === position.hand ? ', in hand' : ', on the board';
  return `Piece ${actionName(action)}, ${describePiece(action)}${piece === NONE ? whereabouts : ''}`;
}

export function hintMark({ hints, starred }: TableView, action: number): Mark | undefined {
  if (!hints?.explanations.has(action)) return undefined;
  const explanation = hints.explanations.get(action);
  if (!explanation) return { text: '…', kind: '', spoken: ': still solving' };
  const remarks = [describeValue(explanation)];
  if (action === starred) remarks.push('a best move');
  if (action === hints.favourite) remarks.push("the network's choice");
  return {
    text: VALUE_NAMES[explanation.value] + (action === starred ? '★' : ''),
    kind: explanation.value,
    spoken: `: ${remarks.join(', ')}`,
  };
}

export function threatMark({ position, threats = [], safe }: TableView, action: number): Mark | undefined {
  if (isGive(action)) {
    if (!safe || pieceAt(position, action) === NONE) return undefined;
    return safe.includes(action)
      ? { text: '✓', kind: 'safe', spoken: ', safe' }
      : { text: '✕', kind: 'unsafe', spoken: ', completes a line' };
  }
  const traits = traitNames(threats.reduce((all, each) => (PLACE + each.gap === action ? all | each.traits : all), 0));
  if (traits.length === 0) return undefined;
  return { text: traits.join(' or '), kind: 'gap', spoken: `, a ${traits.join(' or ')} piece wins here` };
}

function outline(cells: readonly number[], kind: string): SVGElement {
  const isSquare = shapeOf(cells) === '2×2 square';
  const corners = isSquare ? [cells[0], cells[1], cells[3], cells[2]] : [cells[0], cells[3]];
  const points = corners.map((cell) => `${(cell % 4) + 0.5},${(cell >> 2) + 0.5}`).join(' ');
  return svg(isSquare ? 'polygon' : 'polyline', { class: kind, points });
}

export function drawLines({ position, threats = [], showsLines }: TableView): SVGElement[] {
  return [
    ...(showsLines ? LINES[position.rules] : []).map((cells) => outline(cells, 'counts')),
    ...threats.map(({ cells }) => outline(cells, 'threat')),
    ...winningLines(position).map(({ cells }) => outline(cells, 'wins')),
  ];
}
