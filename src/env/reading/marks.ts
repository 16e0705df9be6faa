// The 16 marks of a board and the piece in hand.
import { InputError, quote } from '../../base/errors.ts';

/** The marks of a row are evenly spaced, so a short row cannot borrow a mark from a long one. */
export const ROW = '(?:[0-9a-f.]{4}|[0-9a-f.](?: [0-9a-f.]){3})';
const POSITION = new RegExp(String.raw`^[\s/\\]*((?:${ROW}[\s/\\]*){4})(?:([0-9a-f-])\.?[\s/\\]*)?$`);
export const GAPS = /[\s/\\]/g;

/** Word processors turn three dots into an ellipsis and a hyphen into a dash. */
export function plainMarks(text: string): string {
  return text.toLowerCase().replaceAll('…', '...').replace(/[–—−]/g, '-');
}

/** Gives 16 marks for the cells, and then the piece in hand or "-". */
export function readMarks(text: string): string {
  const stray = /[^0-9a-f.\s/\\-]/u.exec(plainMarks(text));
  if (stray) throw new InputError(`${quote(stray[0])} in ${quote(text)} is not a piece (0 to f) or an empty cell (.)`);
  const [, board, hand = '-'] = POSITION.exec(plainMarks(text)) ?? [];
  if (board) return board.replace(GAPS, '') + hand;
  const example = '".b5./..../..e./.f8. 7"';
  throw new InputError(`${quote(text)} is not four rows of four cells and then a piece or "-", such as ${example}`);
}
