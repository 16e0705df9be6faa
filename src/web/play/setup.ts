import { ACTIONS, isGive, NONE, PLACE, type Position } from '../../env/position.ts';

/**
 * Setting up goes through the hand. A piece that is chosen, from the tray or the board, is picked up. An empty cell
 * takes the piece in hand, and so does that piece's own place in the tray. The result may be impossible.
 */
export function edited(draft: Position, action: number): Position {
  if (isGive(action)) {
    const cells = draft.cells.map((piece) => (piece === action ? NONE : piece));
    return { ...draft, cells, hand: action === draft.hand ? NONE : action };
  }
  return { ...draft, cells: draft.cells.with(action - PLACE, draft.hand), hand: draft.cells[action - PLACE] };
}

export const EVERY_ACTION: readonly number[] = Array.from({ length: ACTIONS }, (_, action) => action);
