// The moves of a record as people write them: numbered, joined by hyphens, with the result after them.

import { InputError } from '../../base/errors.ts';
import { BRACED_NOTES } from './cells.ts';

const RESULT = /(?<=^|[\s,;])(?:1-0|0-1|1\/2-1\/2|½-½|\*)[\s,;]*$/;
/** It counts as a number only before a move, so a last piece with a full stop is not lost. `7:b2` is a turn. */
const MOVE_NUMBER = /(?<=^|[\s,;])(\d{1,3})(?:\.+|\)|:(?![a-d][\dg-z]))(?=[\s,;]*[0-9a-f])/gi;
const SEPARATORS = /(?:->|[\s,;→-])+/;
/** A piece and its cell, written as one word. */
const TURN = /^([0-9a-f])[@:]?([a-d][1-4])$/i;
/** More than both players make under one number. */
const MOST_NUMBERED_MOVES = 4;

export interface Moves {
  readonly words: readonly string[];
  readonly result?: string;
  /** The first number, where it shows that earlier moves are missing. */
  readonly goesOnFrom?: number;
}

export function readMoves(typed: string): Moves {
  const spaced = typed.replace(BRACED_NOTES, ' ').replace(/[–—−]/g, '-').replace(/\s+/g, ' ');
  // Among numbered moves, a last "3." may be a number whose move is missing.
  const endsInNumber = spaced.search(MOVE_NUMBER) >= 0 && / \d+\. ?$/.test(spaced);
  const text = endsInNumber ? spaced : spaced.replace(/(?<=[\w½] ?)\. ?$/, '');
  const result =
    RESULT.exec(text)?.[0]
      .replace(/[\s,;*]/g, '')
      .replaceAll('½', '1/2') || undefined;
  const moves = text.replace(RESULT, '');
  const numbers = [...moves.matchAll(MOVE_NUMBER)].map(([, number]) => Number(number));
  const words = moves
    .replace(MOVE_NUMBER, ' ')
    .split(SEPARATORS)
    .filter(Boolean)
    .flatMap((word) => TURN.exec(word)?.slice(1) ?? word);
  const skip = numbers.findIndex((number, index) => index > 0 && ![0, 1].includes(number - numbers[index - 1]));
  if (skip > 0) throw new InputError(`the moves' numbers go from ${numbers[skip - 1]} to ${numbers[skip]}`);
  // Only the first give may come before the first number. A later "8: 3" is more likely a slip for "8:b3".
  if (/\w\W+\w/.test(moves.slice(0, Math.max(0, moves.search(MOVE_NUMBER)))))
    throw new InputError(`only the later moves have numbers; if ${numbers[0]} is a piece, write only a space after it`);
  const numbersTheGame = numbers.length === 1 && words.length > MOST_NUMBERED_MOVES;
  return { words, result, goesOnFrom: numbers[0] > 1 && !numbersTheGame ? numbers[0] : undefined };
}
