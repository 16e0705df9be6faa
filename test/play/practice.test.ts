import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAction, parsePosition } from '../../src/env/notation.ts';
import { legalActions, outcome, play, sensibleActions, winningLines } from '../../src/env/position.ts';
import { parseRecord } from '../../src/env/record.ts';
import { RULE_SETS } from '../../src/env/rules.ts';
import { bestValue } from '../../src/env/suite.ts';
import { seatsFor } from '../../src/play/game.ts';
import { GUIDE_FIGURES } from '../../src/play/guide-figures.ts';
import { describeSlip, LESSON } from '../../src/play/lesson.ts';
import { LEVELS } from '../../src/play/levels.ts';
import {
  fittingDepth,
  formatProgress,
  merged,
  NO_PROGRESS,
  nextMistake,
  parseProgress,
  withMistakes,
  withMistakeTried,
  withPuzzleTried,
  withResult,
} from '../../src/play/progress.ts';
import { DEPTHS, makePuzzle } from '../../src/play/puzzles.ts';
import { measureRules, RULES_OF_THUMB, TOPICS, tryRule } from '../../src/play/rules-of-thumb.ts';
import { threatsIn } from '../../src/play/threats.ts';
import { Solver } from '../../src/solver/solver.ts';

const solver = new Solver({ memoryMb: 16 });
const SEEDS = [1, 2];
const PUZZLE = { goal: 'win', position: parsePosition('.7b./418a/9.32/.6f. d') };
const saved = readFileSync(new URL('../fixtures/progress-v1.json', import.meta.url), 'utf8');

test('each step of the lesson comes out as it says', () => {
  const [, row, diagonal, , full] = LESSON.map(({ position, right }) => play(position, right(position)[0]));
  expect(winningLines(row)).toEqual([{ cells: [0, 1, 2, 3], traits: 1 }]);
  expect(winningLines(diagonal)).toEqual([{ cells: [0, 5, 10, 15], traits: 8 }]);
  expect(LESSON[3].right(LESSON[3].position)).toEqual([0, 1, 4, 5, 8, 9, 12, 13]);
  expect(describeSlip(LESSON[3], 3)).toContain('b4 completes a column of dark pieces');
  expect(outcome(full)).toBe('draw');
});

test.each(RULE_SETS)("the guide's figures are those that the solver measures under the %s rules", (rules) => {
  expect(measureRules(solver, rules)).toEqual(GUIDE_FIGURES[rules]);
  for (const { right, chance } of Object.values(GUIDE_FIGURES[rules])) expect(right).toBeGreaterThan(chance);
});

test.each(RULE_SETS)("in the guide's positions under the %s rules, following the advice is right", (rules) => {
  for (const topic of TOPICS) {
    const { position } = makePuzzle(solver, { rules, topic, seed: 1 });
    const marks = solver.actionValues(position);
    const advised = sensibleActions(position).filter((action) => RULES_OF_THUMB[topic].allows(position, action));
    expect(new Set(advised.map((action) => marks[action]))).toEqual(new Set(bestValue(marks)));
    expect(bestValue(marks)).not.toBe('L');
  }
});

test('the habit of blocking allows every block, so no position of the guide has a wrong one', () => {
  const position = parsePosition('7.05/.f9./8.1./d36e a');
  const solved = { position, marks: solver.actionValues(position) };
  expect(RULES_OF_THUMB.blocking.allows(position, parseAction('b1'))).toBe(true);
  expect(tryRule('blocking', solved).right).toBeLessThan(1);
  for (let seed = 0; seed < 20; seed++) {
    const example = makePuzzle(solver, { rules: 'standard', topic: 'blocking', seed }).position;
    const marks = solver.actionValues(example);
    for (const { gap } of threatsIn(example)) expect(marks[16 + gap]).toBe(bestValue(marks));
  }
});

test('progress from another browser loses no win, draw or loss that either has counted', () => {
  const [ours, theirs] = [
    [3, 0, 0],
    [0, 1, 1],
  ].map((tally) => ({ ...NO_PROGRESS, results: { 'standard careful': tally } }));
  expect(merged(ours, theirs).results).toEqual({ 'standard careful': [3, 1, 1] });
});

const grades = RULE_SETS.flatMap((rules) => DEPTHS.map((depth) => [rules, depth]));

test.each(grades)('a win under the %s rules at depth %i takes just that many turns', (rules, depth) => {
  for (const seed of SEEDS) {
    const { position } = makePuzzle(solver, { rules, goal: 'win', depth, seed });
    const { value, distance } = solver.solve(position, { line: true });
    expect([position.rules, value, Math.floor(distance / 2) + 1]).toEqual([rules, 'W', depth]);
  }
});

test.each(grades)('a draw under the %s rules at depth %i needs a look of just that many turns', (rules, depth) => {
  for (const seed of SEEDS) {
    const { position } = makePuzzle(solver, { rules, goal: 'draw', depth, seed });
    const marks = solver.actionValues(position);
    const losses = (text) => legalActions(position).filter((action) => text[action] === 'L');
    const seenAt = (turns) =>
      solver.solve(position, { actions: true, depth: 2 * turns - Number(position.hand < 0) }).marks;
    expect(bestValue(marks)).toBe('D');
    expect(losses(marks).length).toBeGreaterThan(legalActions(position).length / 2);
    expect(losses(seenAt(depth))).toEqual(losses(marks));
    if (depth > 1) expect(losses(seenAt(depth - 1))).not.toEqual(losses(marks));
  }
});

test('only unaided games against a level, from the empty board, are counted', () => {
  const wonByFirst = parseRecord('0 a1 1 b1 2 c1 3 d1');
  const games = [
    { ...wonByFirst, ...seatsFor(LEVELS[0], 1) },
    { ...wonByFirst, ...seatsFor(LEVELS[1], 0) },
    { ...wonByFirst, ...seatsFor(LEVELS[2], 1), practice: true },
    { ...wonByFirst, ...seatsFor() },
    { ...parseRecord('0 a1'), ...seatsFor(LEVELS[2], 1) },
    { ...parseRecord('v1 standard 012./..../..../.... 3 | d1'), ...seatsFor(LEVELS[2], 1) },
  ];
  const { results } = games.reduce(withResult, NO_PROGRESS);
  expect(results).toEqual({ 'standard beginner': [1, 0, 0], 'standard careful': [0, 0, 1] });
});

test('the rating leads to the depth that a person can just solve', () => {
  let progress = NO_PROGRESS;
  const depths = Array.from({ length: 200 }, () => {
    const depth = fittingDepth(progress);
    progress = withPuzzleTried(progress, PUZZLE, depth, depth <= 2);
    return depth;
  });
  expect([depths[0], new Set(depths.slice(100))]).toEqual([1, new Set([2, 3])]);
});

test('a failed puzzle is due again, though not at once, and a solved one is not', () => {
  const { due } = withPuzzleTried(NO_PROGRESS, PUZZLE, 2, false);
  expect([nextMistake(due, PUZZLE), nextMistake(due)]).toEqual([undefined, PUZZLE]);
  expect(withPuzzleTried(NO_PROGRESS, PUZZLE, 2, true).due).toEqual([]);
});

test('a mistake comes back until it is solved, and then no more', () => {
  const { due, mastered } = parseProgress(saved);
  const both = withMistakes(withMistakes(NO_PROGRESS, due), [...due, ...mastered]);
  expect(withMistakeTried(both, due[0], false).due).toEqual([...mastered, ...due]);
  expect(withMistakes(withMistakeTried(both, due[0], true), due).due).toEqual(mastered);
});

test('a file of progress of version 1 still opens, also as Windows saves it, and opening it twice adds nothing', () => {
  const progress = parseProgress(`\ufeff${saved.replaceAll('\n', '\r\n\r\n')}`);
  expect(progress).toMatchObject({ rating: 1034, results: { 'standard beginner': [3, 1, 2] } });
  expect(progress.due).toEqual([{ goal: 'win', position: parsePosition('.7b./418a/9.32/.6f. d') }]);
  expect(parseProgress(formatProgress(progress))).toEqual(progress);
  expect(merged(merged(NO_PROGRESS, progress), progress)).toEqual(progress);
  expect(merged(progress, NO_PROGRESS)).toEqual(progress);
});

test.each([
  [saved.slice(0, 90), 'not a whole file'],
  ['{"format": "quarto-zero-model"}', 'not a file of progress'],
  [saved.replace('"formatVersion": 1', '"formatVersion": 2'), 'version 2'],
  [saved.replace('1034', '"high"'), '"rating" must be'],
  [saved.replace('418a', '4188'), '"due": impossible position'],
])('bad progress is refused with its cause (%#)', (text, cause) => {
  expect(() => parseProgress(text)).toThrow(cause);
});
