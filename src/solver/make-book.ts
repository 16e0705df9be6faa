import { emptyPosition, NONE, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { successorClasses } from '../env/symmetry.ts';
import { BOOK_PIECES, type Book, bookKey } from './book.ts';

/** Asks `search` for the scores of the deepest positions, all at once, and works back from them. */
export async function makeBook(rules: Rules, search: (position: Position) => Promise<number>): Promise<Book> {
  const levels = [[emptyPosition(rules)]];
  for (let actions = 0; actions <= 2 * BOOK_PIECES; actions++) levels.unshift(successorClasses(levels[0]));
  const [deepest, ...earlier] = levels;
  const found = await Promise.all(deepest.map(search));
  const scores = new Map(deepest.map((position, index) => [bookKey(position), found[index]]));
  for (const position of earlier.flat()) {
    const sign = position.hand === NONE ? -1 : 1;
    const options = successorClasses([position]).map((next) => sign * (scores.get(bookKey(next)) as number));
    scores.set(bookKey(position), Math.max(...options) | 0);
  }
  return { rules, scores };
}
