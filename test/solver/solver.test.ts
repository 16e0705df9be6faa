import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { parsePosition } from '../../src/env/notation.ts';
import { emptyPosition, isOver, legalActions, outcome, piecesPlaced, sideToAct } from '../../src/env/position.ts';
import { positionsOf } from '../../src/env/record.ts';
import { bestValue } from '../../src/env/suite.ts';
import { mapAction, mapPosition, randomSymmetry } from '../../src/env/symmetry.ts';
import { solve } from '../../src/eval/solving.ts';
import { exactScore } from '../../src/solver/score.ts';
import { Solver } from '../../src/solver/solver.ts';
import { plainMarks, plainScore } from '../support/plain-solver.ts';
import { anyPositions, safePositions } from '../support/positions.ts';

// One small table for both rule sets and all tests, so that entries collide and go stale.
const solver = new Solver({ memoryMb: 1 });
const endgames = fc.oneof(
  safePositions(20, 28),
  anyPositions.filter((position) => piecesPlaced(position) >= 10),
);

test('values, action values and distances agree with a plain minimax', () => {
  fc.assert(
    fc.property(endgames, (position) => {
      const marks = plainMarks(position);
      expect(solver.actionValues(position)).toBe(marks);
      expect(solver.value(position)).toBe(bestValue(marks));
      expect(exactScore(solver.reaches, position)).toBe(plainScore(position));
    }),
    { numRuns: 120 },
  );
});

test('values agree with a plain minimax where the table is in use', () => {
  fc.assert(
    fc.property(safePositions(17, 19), (position) => {
      expect(solver.value(position)).toBe('LDW'[Math.sign(plainScore(position, 16, undefined, -1, 1)) + 1]);
    }),
    { numRuns: 12 },
  );
});

test('a bounded look proves just what lies within its depth, whatever the table knows', () => {
  fc.assert(
    fc.property(safePositions(14, 28), fc.integer({ min: 1, max: 4 }), (position, depth) => {
      solver.actionValues(position);
      const marks = plainMarks(position, depth);
      const value = [...'W?DL'].find((mark) => marks.includes(mark));
      expect(solver.solve(position, { depth, actions: true })).toEqual({ value, marks });
    }),
    { numRuns: 40 },
  );
});

test('symmetric positions have the same action values, in a used table and in a fresh one', () => {
  fc.assert(
    fc.property(safePositions(11, 16), fc.nat(), (position, seed) => {
      const symmetry = randomSymmetry(position.rules, createRandom(seed));
      const image = mapPosition(symmetry, position);
      const marks = solver.actionValues(position);
      const imageMarks = new Solver({ memoryMb: 4 }).actionValues(image);
      expect(solver.actionValues(image)).toBe(imageMarks);
      for (const action of legalActions(position)) expect(imageMarks[mapAction(symmetry, action)]).toBe(marks[action]);
    }),
    { numRuns: 30 },
  );
});

test('a best line ends the game as its value says, in the number of placements that a plain minimax finds', () => {
  fc.assert(
    fc.property(endgames, (position) => {
      const { value, line, distance } = solver.solve(position, { line: true });
      const end = positionsOf({ start: position, actions: line }).at(-1);
      const me = sideToAct(position);
      expect(outcome(end)).toBe({ W: me, D: 'draw', L: 1 - me }[value]);
      expect(piecesPlaced(end) - piecesPlaced(position)).toBe(distance);
      expect(piecesPlaced(end)).toBe(value === 'D' ? 16 : 17 - Math.abs(plainScore(position)) / 8);
    }),
    { numRuns: 50 },
  );
});

test('a search for a draw or a win finds an action exactly when there is one', () => {
  fc.assert(
    fc.property(safePositions(14, 28), (position) => {
      const marks = solver.actionValues(position);
      expect(solver.find(position, 'win') ?? -1).toBe(marks.indexOf('W'));
      expect(solver.find(position, 'draw') ?? -1).toBe(marks.search(/[WD]/));
    }),
  );
});

test('a win on the last placement is not a draw', () => {
  const position = parsePosition('0b3c/9e62/7.a4/581f d');
  expect(isOver(position)).toBe(false);
  expect(solver.solve(position, { line: true })).toEqual({ value: 'W', line: [25], distance: 1 });
});

test('the library call answers from the first move', () => {
  expect(solve(emptyPosition('advanced'), { actions: true })).toEqual({
    value: 'D',
    marks: 'D'.repeat(16) + '.'.repeat(16),
  });
});

test('a finished position and impossible settings are refused with the reason', () => {
  expect(() => solver.value(parsePosition('1357/..../..../.... -'))).toThrow(/game is over.*all tall/);
  expect(() => solver.solve(emptyPosition(), { depth: 0 })).toThrow(/depth must be/);
  expect(() => solver.find(emptyPosition(), 'loss')).toThrow(/"draw" or "win"/);
  expect(() => new Solver({ memoryMb: 0 })).toThrow(/memoryMb/);
});
