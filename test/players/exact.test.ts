import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { emptyPosition, isOver, legalActions, outcome, piecesPlaced, play, sideToAct } from '../../src/env/position.ts';
import { RULE_SETS } from '../../src/env/rules.ts';
import { isMistake } from '../../src/env/suite.ts';
import { championPlayer, perfectPlayer } from '../../src/players/exact.ts';
import { minimaxPlayer } from '../../src/players/minimax.ts';
import { safePlayer } from '../../src/players/simple.ts';
import { Solver } from '../../src/solver/solver.ts';
import { shippedBook } from '../../src/store/book.ts';
import { noEstimate, parityEstimate, plainActionScore, plainScore } from '../support/plain-solver.ts';
import { anyPositions, safePosition, safePositions } from '../support/positions.ts';

const solver = new Solver({ memoryMb: 8 });
const laterPositions = (placed) =>
  fc.oneof(
    safePositions(2 * placed, 28),
    anyPositions.filter((position) => piecesPlaced(position) >= placed),
  );

test.each([
  ['with', true, parityEstimate],
  ['without', false, noEstimate],
])('minimax %s its evaluation takes a best action of a plain search of that depth', (_, evaluate, estimate) => {
  fc.assert(
    fc.property(laterPositions(7), fc.integer({ min: 1, max: 4 }), fc.nat(), (position, depth, seed) => {
      const action = minimaxPlayer(depth, { evaluate }).act(position, createRandom(seed));
      const scores = legalActions(position).map((each) => plainActionScore(position, each, depth, estimate));
      expect(plainActionScore(position, action, depth, estimate)).toBe(Math.max(...scores));
    }),
    { numRuns: 50 },
  );
});

test('minimax is exact when it sees to the end', () => {
  fc.assert(
    fc.property(laterPositions(7), fc.nat(), (position, seed) => {
      const action = minimaxPlayer(16 - piecesPlaced(position)).act(position, createRandom(seed));
      expect(isMistake({ position, marks: solver.actionValues(position) }, action)).toBe(false);
    }),
  );
});

test('minimax picks at random among equal actions, and deeper searches before it change nothing', () => {
  const position = safePosition('standard', 5, 1);
  const choices = () => Array.from({ length: 20 }, (_, seed) => minimaxPlayer(2).act(position, createRandom(seed)));
  const before = choices();
  minimaxPlayer(6).act(position, createRandom(0));
  expect(choices()).toEqual(before);
  expect(new Set(before).size).toBeGreaterThan(3);
});

test.each([
  ['perfect', perfectPlayer],
  ['champion', championPlayer],
])('%s never gives away value, and chooses the same with a fresh table', (_, player) => {
  fc.assert(
    fc.property(laterPositions(6), fc.nat(), (position, seed) => {
      const marks = solver.actionValues(position);
      const action = player(solver).act(position, createRandom(seed));
      expect(isMistake({ position, marks }, action)).toBe(false);
      expect(player(new Solver({ memoryMb: 1 })).act(position, createRandom(seed))).toBe(action);
    }),
    { numRuns: 50 },
  );
});

test('champion and a deep minimax win soonest, and with perfect they resist longest', () => {
  const decided = laterPositions(10).filter((position) => solver.value(position) !== 'D');
  fc.assert(
    fc.property(decided, fc.nat(), (position, seed) => {
      const best = plainScore(position);
      const players = [championPlayer(solver), minimaxPlayer(16), ...(best < 0 ? [perfectPlayer(solver)] : [])];
      for (const player of players)
        expect(plainActionScore(position, player.act(position, createRandom(seed)))).toBe(best);
    }),
    { numRuns: 50 },
  );
});

function playOut(start, players, random) {
  let position = start;
  while (!isOver(position)) position = play(position, players[sideToAct(position)].act(position, random));
  return outcome(position);
}

test('from drawn positions, champion beats a shallow search more often than perfect does', () => {
  const starts = Array.from({ length: 150 }, (_, seed) => safePosition('standard', 14, seed));
  const drawn = starts.filter((start) => solver.value(start) === 'D');
  const wins = (player) =>
    drawn.filter((start, seed) => playOut(start, [minimaxPlayer(4), player], createRandom(seed)) === 1).length;
  expect(wins(championPlayer(solver))).toBeGreaterThan(1.5 * wins(perfectPlayer(solver)));
});

test.each(RULE_SETS)('from the empty board under the %s rules, neither exact player loses', (rules) => {
  const withBook = new Solver({ book: shippedBook(rules) });
  const [champion, perfect] = [championPlayer(withBook), perfectPlayer(withBook)];
  expect(playOut(emptyPosition(rules), [champion, perfect], createRandom(1))).toBe('draw');
  expect(playOut(emptyPosition(rules), [safePlayer, champion], createRandom(2))).toBe(1);
});
