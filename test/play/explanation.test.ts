import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionName, describePiece, parseAction, parsePosition } from '../../src/env/notation.ts';
import {
  isGive,
  isOver,
  legalActions,
  NONE,
  outcome,
  PLACE,
  piecesLeft,
  piecesPlaced,
  play,
  sideToAct,
  winningActions,
  winningLines,
} from '../../src/env/position.ts';
import { positionsOf } from '../../src/env/record.ts';
import { traitNames } from '../../src/env/rules.ts';
import { describeExplanation, explain } from '../../src/play/explanation.ts';
import { describeThreats } from '../../src/play/threats.ts';
import { Solver } from '../../src/solver/solver.ts';
import { anyPositions, safePositions } from '../support/positions.ts';

const solver = new Solver({ memoryMb: 8 });
const COUNTS = 'no one two three four five six seven eight'.split(' ');
const SHAPES = {
  '1,2,3': 'row',
  '4,8,12': 'column',
  '5,10,15': 'diagonal',
  '3,6,9': 'diagonal',
  '1,4,5': '2×2 square',
};

// What the words mean, by trying pieces on cells.
const safeOn = (position) => piecesLeft(position).filter((hand) => winningActions({ ...position, hand }).length === 0);

function completes(position, piece, cell, shape, trait) {
  return winningLines(play({ ...position, hand: piece }, parseAction(cell))).some(
    ({ cells, traits }) =>
      SHAPES[cells.slice(1).map((each) => each - cells[0])] === shape && traitNames(traits).includes(trait),
  );
}

function expectThreat(position, cell, shape, traits) {
  const pieces = [...piecesLeft(position), position.hand].filter((piece) => piece !== NONE);
  for (const trait of traits.split(' or ')) {
    expect(pieces.some((piece) => completes(position, piece, cell, shape, trait))).toBe(true);
  }
}

function expectCount(position, words) {
  const safe = safeOn(position);
  if (words === 'only safe pieces') return expect(safe).toEqual(piecesLeft(position));
  const [, count, names = ''] = /^(\w+) safe pieces?(?: \((.*)\))?$/.exec(words);
  expect([count, names]).toEqual([COUNTS[safe.length], safe.map(actionName).join(', ')]);
}

/** This holds of no action that wins or loses, so it tells a draw from them. */
function expectHolding({ next }, words) {
  const marks = solver.actionValues(next);
  const holding = legalActions(next).filter((action) => marks[action] === 'D');
  expect(marks).not.toContain('W');
  expect(
    words.startsWith('any ')
      ? legalActions(next)
      : words
          .split(/, | or | /)
          .slice(1)
          .map(parseAction),
  ).toEqual(holding);
}

/** Every reason that there is, and what must hold for it to be true. */
const REASONS = {
  completion: [
    /^(This misses a win at once: p|P)iece (.) is (\w+), and (..) completes a (.*) of \3 pieces$/,
    ({ position, action }, opening, piece, trait, cell, shape) => {
      expect(parseAction(piece)).toBe(isGive(action) ? action : position.hand);
      expect(describePiece(parseAction(piece))).toContain(trait);
      expect(completes(position, parseAction(piece), cell, shape, trait)).toBe(true);
      expect(opening !== 'P').toBe(!isGive(action) && !winningActions(position).includes(action));
    },
  ],
  full: [/^The board is full, with no line$/, ({ next }) => expect(outcome(next)).toBe('draw')],
  drawingGive: [/^Piece . is safe: it wins on no cell, now or later, and draws on (.*)$/, expectHolding],
  drawingPlacement: [
    /^This (?:blocks a (.*) of (.*) pieces and )?leaves (.*) to hold the draw, and none to force a win$/,
    (facts, shape, traits, holding) => {
      if (shape) expectThreat(facts.position, actionName(facts.action), shape, traits);
      expectHolding(facts, holding);
    },
  ],
  count: [
    /^This (?:blocks a (.*) of (.*) pieces and )?leaves ([^:]*): .* out first(, and cannot turn the count)?$/,
    ({ position, action, next }, shape, traits, count, isFinal) => {
      if (shape) expectThreat(position, actionName(action), shape, traits);
      expectCount(next, count);
      expect(!isFinal).toBe(count === 'no safe piece');
    },
  ],
  later: [
    /^Best play, (.*), leaves (.*): /,
    ({ next, line }, placements, count) => {
      const told = [...placements.matchAll(/piece (.) on (..)/g)];
      const steps = line.slice(0, 2 * told.length - Number(next.hand !== NONE));
      const reached = positionsOf({ start: next, actions: steps }).at(-1);
      for (const [, piece, cell] of told) expect(reached.cells[parseAction(cell) - PLACE]).toBe(parseAction(piece));
      expectCount(reached, count);
    },
  ],
  dwindle: [
    /^Best play begins with piece (.) on (..); then the safe pieces dwindle, and /,
    ({ next, line }, piece, cell) => {
      expect(line.length).toBeGreaterThan(4);
      expect((next.hand === NONE ? line : [next.hand, ...line]).slice(0, 2).map(actionName)).toEqual([piece, cell]);
    },
  ],
};

function expectEnding({ position, action, next, line }, verb, turns, reason) {
  const value = solver.actionValues(position)[action];
  expect(verb).toBe({ W: 'wins', D: 'draws', L: 'loses' }[value]);
  if (value === 'D') return expect(reason).not.toMatch(/runs? out/);
  if (isOver(next)) return expect(turns).toBe(0);
  // A look of that many placements proves the result, and one placement less does not.
  expect(solver.solve(next, { depth: turns }).value).not.toBe('?');
  if (turns > 1) expect(solver.solve(next, { depth: turns - 1 }).value).toBe('?');
  const positions = positionsOf({ start: position, actions: [action, ...line] });
  expect(outcome(positions.at(-1)) === sideToAct(position)).toBe(value === 'W');
  if (!/runs? out/.test(reason)) return;
  expect(reason).toMatch(value === 'L' ? /you run out first/ : /your opponent runs out first/);
  expect(safeOn(positions.at(-3))).toEqual([]);
}

test('every sentence about every action agrees with the solver and with the board', () => {
  const seen = new Set();
  const positions = fc.oneof(
    { arbitrary: safePositions(16, 27), weight: 3 },
    anyPositions.filter((position) => piecesPlaced(position) >= 8),
  );
  const property = fc.property(positions, (position) => {
    for (const action of legalActions(position)) {
      const explanation = explain(solver, position, action);
      const sentence = /^(?:Giving piece|Placing on) (\w+) (\w+)(?: at once| in (\d+) turns?)?\. (.*)\.$/;
      const [, name, verb, turns = 0, reason] = sentence.exec(describeExplanation(explanation));
      const facts = { ...explanation, next: play(position, action) };
      expect(name).toBe(actionName(action));
      expectEnding(facts, verb, Number(turns), reason);
      const [kind, [pattern, check]] = Object.entries(REASONS).find(([, [each]]) => each.test(reason));
      check(facts, ...pattern.exec(reason).slice(1));
      seen.add(kind);
    }
  });
  const lastPiece = { rules: 'standard', cells: [13, 12, 9, 7, 15, 0, 6, 11, 3, 10, 1, 4, 8, 5, NONE, 2], hand: 14 };
  fc.assert(property, { numRuns: 400, examples: [[lastPiece]] });
  expect([...seen].sort()).toEqual(Object.keys(REASONS).sort());
});

test('the threats that are named are all those on the board, with the safe pieces that they leave', () => {
  fc.assert(
    fc.property(anyPositions, (position) => {
      const sentence = describeThreats(position);
      const named = [...sentence.matchAll(/(..) completes a (.*?) of (.*?) pieces/g)];
      for (const [, ...threat] of named) expectThreat(position, ...threat);
      const pieces = [...piecesLeft(position), position.hand];
      const gaps = pieces.flatMap((hand) => winningActions({ ...position, hand })).map(actionName);
      expect(new Set(named.map(([, cell]) => cell))).toEqual(new Set(gaps));
      if (position.hand !== NONE) expect(sentence).not.toMatch(/safe piece/);
      else if (named.length > 0) expectCount(position, /leaves (.*)\.$/.exec(sentence)[1]);
    }),
    { numRuns: 300 },
  );
});

test('where a losing cell leaves as many safe pieces, the reason for the right one is not their number', () => {
  const position = parsePosition('...f/..ce/..../.1.3 d');
  const [right, wrong] = ['a3', 'b1'].map((cell) => explain(solver, position, parseAction(cell)));
  expect([right, wrong].map(({ action, value }) => [value, safeOn(play(position, action)).length])).toEqual([
    ['D', 5],
    ['L', 5],
  ]);
  expect(describeExplanation(right)).toBe(
    'Placing on a3 draws. This leaves piece 0 to hold the draw, and none to force a win.',
  );
});
