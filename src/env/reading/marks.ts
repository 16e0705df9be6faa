// The 16 marks of a board and the piece in hand, however they are laid out. What could mean two boards is refused.
import { InputError, quote } from '../../base/errors.ts';

const ROW = 4;
const BOARD = ROW * ROW;
const HAND = /^[0-9a-f-]\.?$/;
const ROW_END = /[/\\\n]/;

export interface Marks {
  /** 16 for the cells, and then the piece in hand or "-". */
  readonly marks: string;
  /** The cells of the line that follow the position. */
  readonly rest: readonly string[];
}

/** Word processors turn three dots into an ellipsis and a hyphen into a dash. */
export function plainMarks(text: string): string {
  return text.toLowerCase().replaceAll('…', '...').replace(/[–—−]/g, '-');
}

/** A row is one word, or words of one length; a longer word is whole rows. Else a short row would borrow a mark. */
function isEven(words: readonly string[]): boolean {
  let at = 0;
  let width = 0;
  for (const word of words) {
    if (at % ROW === 0) width = word.length;
    if (ROW_END.test(word)) {
      if (at % ROW !== 0 && at < BOARD) return false;
    } else if (at < BOARD) {
      const length = at + word.length === BOARD + 1 && at % ROW === 0 ? word.length - 1 : word.length;
      if (word.length !== width || (length % ROW !== 0 && ROW % length !== 0)) return false;
      at += word.length;
    }
  }
  return true;
}

/** Whether the cell after a board with no piece in hand holds that piece. */
function isHand(board: string, [next = '', after]: readonly string[]): boolean {
  if (next === 'D' && after === undefined && !/[A-F]/.test(board)) {
    throw new InputError(
      `after ${quote(board)}, "D" could be the piece in hand or a draw; write "d", or "-" before it`,
    );
  }
  return HAND.test(plainMarks(next));
}

function misshapen(text: string): InputError {
  const example = '".b5./..../..e./.f8. 7"';
  return new InputError(`${quote(text)} is not four rows of four cells and then a piece or "-", such as ${example}`);
}

/** The position that these cells of a line begin with. It may fill one of them, or one for each row or mark. */
export function readMarks(cells: readonly string[]): Marks {
  const countMarks = (text: string): number => plainMarks(text).replace(/[\s/\\]/g, '').length;
  let used = 0;
  for (let count = 0; used < cells.length && count < BOARD; ) count += countMarks(cells[used++]);
  const board = cells.slice(0, used).join(' ');
  if (countMarks(board) === BOARD && isHand(board, cells.slice(used))) used++;
  const typed = cells.slice(0, used).join(' ');
  // Only after a piece in hand can a full stop not be an empty cell.
  const text = countMarks(typed) === BOARD + 2 ? typed.replace(/(?<=\s[^\s.])\.$/, '') : typed;
  const words = plainMarks(text).match(/[/\\\n]|[^\s/\\]+/g) ?? [];
  const marks = words.filter((word) => !ROW_END.test(word)).join('');
  const stray = /[^0-9a-f.-]/u.exec(marks);
  if (stray) throw new InputError(`${quote(stray[0])} in ${quote(text)} is not a piece (0 to f) or an empty cell (.)`);
  const rest = cells.slice(used);
  // With a cell for each mark, one more may be a row's number that has shifted them all.
  const hasExtraMark = used > BOARD && /^[0-9a-f.-]$/.test(rest[0] ?? '');
  if (!/^[0-9a-f.]{16}[0-9a-f-]?$/.test(marks) || !isEven(words) || hasExtraMark) throw misshapen(cells.join(' '));
  const [next = ''] = rest;
  if (marks.length === BOARD && /^(\d+|[0-9a-f-]\s.*|.*[\s:=][0-9a-f])$/i.test(next)) {
    throw new InputError(
      `cannot tell whether ${quote(next)} names the piece in hand; write it as 0 to f, or "-" for none`,
    );
  }
  return { marks: marks.padEnd(BOARD + 1, '-'), rest };
}
