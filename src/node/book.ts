import { readFileSync } from 'node:fs';
import { parseRules, type Rules } from '../env/rules.ts';
import { type Book, decodeBook } from '../solver/book.ts';
import { packagePath } from './package.ts';

export function shippedBook(rules: Rules): Book {
  return decodeBook(readFileSync(packagePath('data', `book-${parseRules(rules)}.bin`)));
}
