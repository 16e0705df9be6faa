import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatPosition, parsePosition } from '../../src/env/notation.ts';
import { emptyPosition, piecesPlaced } from '../../src/env/position.ts';
import { RULE_SETS } from '../../src/env/rules.ts';
import { isCritical, PHASES, parseSuiteLine, phaseOf } from '../../src/env/suite.ts';
import { canonical } from '../../src/env/symmetry.ts';
import { shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { criticalPositions } from '../../src/eval/accuracy/make-suite.ts';
import { openSuite } from '../../src/eval/accuracy/suite-file.ts';
import { readLines } from '../../src/node/files.ts';
import { packagePath } from '../../src/node/package.ts';
import { bookScore, decodeBook, encodeBook } from '../../src/solver/book.ts';
import { exactScore } from '../../src/solver/score.ts';
import { Solver } from '../../src/solver/solver.ts';
import { shippedBook } from '../../src/store/book.ts';
import { safePosition } from '../support/positions.ts';

describe.each(RULE_SETS)('under the %s rules', (rules) => {
  const read = (name) => readLines(packagePath('data', `${name}-${rules}.tsv`), (line) => parseSuiteLine(line, rules));
  const [validation, held] = [read('validation'), read('test')];

  test('the suites hold critical positions, with the phases taking turns', () => {
    expect([validation.length, held.length]).toEqual([1500, 3000]);
    const all = [...validation, ...held];
    expect(
      all.filter((solved, index) => !isCritical(solved) || phaseOf(solved.position) !== PHASES[index % 3]),
    ).toEqual([]);
  });

  test.each(['test', 'sharp', 'validation'])('the %s suite names its rules', (name) => {
    expect(openSuite({ suite: packagePath('data', `${name}-${rules}.tsv`) }).rules).toBe(rules);
  });

  test('no position is in both suites, even up to symmetry', () => {
    const key = ({ position }) => formatPosition(canonical(position).position);
    const seen = new Set(validation.map(key));
    expect(held.map(key).filter((each) => seen.has(each))).toEqual([]);
  });

  test('the sharp suite starts at the fourth placement, and a sample of it is solved again', () => {
    const sharp = shippedSuite(rules, 'sharp');
    const placements = sharp.map(({ position }) => piecesPlaced(position) + Number(position.hand >= 0));
    expect(sharp.every(isCritical)).toBe(true);
    expect(Math.min(...placements)).toBeGreaterThanOrEqual(4);
    expect(placements.filter((count) => count <= 6).length).toBeGreaterThan(20);
    const solver = new Solver({ rules });
    for (const { position, marks } of sharp.filter((_, index) => placements[index] > 6).slice(0, 20))
      expect(solver.actionValues(position)).toBe(marks);
  });

  test('the documented seeds make the suites again', () => {
    for (const index of [0, 123, 499]) {
      expect(criticalPositions({ rules, seed: 1, index })).toEqual(validation.slice(3 * index, 3 * index + 3));
      expect(criticalPositions({ rules, seed: 2, index })).toEqual(held.slice(3 * index, 3 * index + 3));
    }
  });

  test('the book calls the game a draw, and a sample of it is solved again', () => {
    const book = shippedBook(rules);
    expect(bookScore(book, emptyPosition(rules))).toBe(0);
    const sample = [1, 2, 3].map((seed) => safePosition(rules, 7, seed));
    const { reaches } = new Solver();
    for (const position of [...sample, parsePosition('135./..../..../.... 7', rules)]) {
      expect(bookScore(book, position)).toBe(exactScore(reaches, position));
    }
  });
});

test('a book is not used under other rules', () => {
  expect(bookScore(shippedBook('standard'), emptyPosition('advanced'))).toBeUndefined();
});

test('a version 1 book still opens, and other files are refused with the reason', () => {
  const bytes = new Uint8Array(readFileSync(new URL('../fixtures/book-v1.bin', import.meta.url)));
  const book = decodeBook(bytes);
  expect(bookScore(book, emptyPosition())).toBe(0);
  expect(bookScore(book, parsePosition('135./..../..../.... 7'))).toBe(104);
  expect(encodeBook(book)).toEqual(bytes);
  expect(() => decodeBook(bytes.subarray(0, -5))).toThrow(/damaged/);
  expect(() => decodeBook(bytes.with(4, 2))).toThrow(/version 2/);
  expect(() => decodeBook(new TextEncoder().encode('<!doctype html>'))).toThrow(/not an opening book/);
});
