import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { formatPosition, parsePosition } from '../../src/env/notation.ts';
import { pack, unpack } from '../../src/env/packed.ts';
import { legalActions, play, sensibleActions } from '../../src/env/position.ts';
import { fullGame } from '../../src/env/rules.ts';
import { isMistake } from '../../src/env/suite.ts';
import { runOne } from '../../src/mcts/coroutine.ts';
import { singleEvaluator, TURN_SCORES_SIZE, turnScoreAt, UNTRAINED_EVALUATORS } from '../../src/mcts/evaluator.ts';
import { bestOption } from '../../src/mcts/results.ts';
import { Tree } from '../../src/mcts/tree.ts';
import { METHODS } from '../../src/methods/index.ts';
import { evaluatorPlayer } from '../../src/players/search.ts';
import { Solver } from '../../src/solver/solver.ts';
import { anyPositions, safePosition, safePositions } from '../support/positions.ts';

const solver = new Solver({ memoryMb: 16 });

function scoring(score) {
  const scores = new Float32Array(TURN_SCORES_SIZE);
  return singleEvaluator('turns', (state) => scores.map((_, at) => score(state, at)));
}

function searched(position, evaluator, simulations, transpositions = true) {
  const tree = new Tree(fullGame(position.rules), METHODS.turns.strategy({ transpositions }));
  tree.start(pack(position));
  runOne(tree.search(simulations), evaluator);
  return tree;
}

describe.each([
  ['flat', UNTRAINED_EVALUATORS.turns],
  ['certain and wrong', scoring((state, at) => Number(((state[0] + (at >> 1)) & 1) === (at & 1)))],
  ['not numbers', scoring(() => Number.NaN)],
])('with scores that are %s', (_, evaluator) => {
  test.each([true, false])('every bound holds for the exact value (transpositions: %s)', (transpositions) => {
    fc.assert(
      fc.property(safePositions(17, 28), (position) => {
        const { nodes } = searched(position, evaluator, 100, transpositions);
        for (let node = 0; node < nodes.count; node++) {
          const exact = 'LDW'.indexOf(solver.value(unpack(position.rules, nodes.states, 3 * node))) - 1;
          expect(nodes.lower[node] <= exact && exact <= nodes.upper[node]).toBe(true);
          expect(nodes.win[node] + nodes.loss[node]).toBeLessThan(1.001);
        }
      }),
      { numRuns: 25 },
    );
  });

  test('a search that is long enough makes no mistake late in the game', () => {
    fc.assert(
      fc.property(safePositions(20, 28), (position) => {
        const action = evaluatorPlayer(evaluator, 50_000).act(position, createRandom(1));
        expect(isMistake({ position, marks: solver.actionValues(position) }, action)).toBe(false);
      }),
    );
  });

  test('one simulation takes a win and gives no winning piece', () => {
    fc.assert(
      fc.property(anyPositions, (position) => {
        const tree = searched(position, evaluator, 1);
        expect(sensibleActions(position)).toContain(tree.actionOf(bestOption(tree.options()).choice));
      }),
    );
  });
});

test('N simulations evaluate at most N positions, and only the root is ever one with a piece in hand', () => {
  fc.assert(
    fc.property(safePositions(), fc.integer({ min: 1, max: 200 }), (position, simulations) => {
      const hands = [];
      const counting = singleEvaluator('turns', (state) => {
        hands.push(unpack(position.rules, state).hand);
        return UNTRAINED_EVALUATORS.turns.evaluate(state);
      });
      expect(legalActions(position)).toContain(evaluatorPlayer(counting, simulations).act(position, createRandom(1)));
      expect(hands.length).toBeLessThanOrEqual(simulations);
      expect(hands.slice(1).filter((hand) => hand >= 0)).toEqual([]);
    }),
  );
});

test('a win on the last placement is a win, and a full board is otherwise a draw', () => {
  const boundsOf = (text) => {
    const { nodes, root } = searched(parsePosition(text), UNTRAINED_EVALUATORS.turns, 1);
    return [nodes.lower[root], nodes.upper[root], solver.value(parsePosition(text))];
  };
  const lastTurns = Array.from({ length: 40 }, (_, seed) => safePosition('standard', 28, seed)).flatMap((position) =>
    legalActions(position).flatMap((give) =>
      legalActions(play(position, give)).map((place) => play(play(position, give), place)),
    ),
  );
  const lastPlacements = lastTurns.flatMap((position) => legalActions(position).map((give) => play(position, give)));
  const seen = new Set(lastPlacements.map((position) => boundsOf(formatPosition(position)).join()));
  expect(seen).toEqual(new Set(['1,1,W', '0,0,D']));
});

test('a lost position is resisted for longer than a random safe action would', () => {
  const totals = { search: 0, random: 0, longest: 0 };
  for (let seed = 0; seed < 600; seed++) {
    const position = safePosition('standard', 19 + (seed % 2), seed);
    if (solver.value(position) !== 'L') continue;
    const lasts = (action) => solver.solve(play(position, action), { line: true }).distance;
    const lengths = sensibleActions(position).map(lasts);
    totals.search += lasts(evaluatorPlayer(UNTRAINED_EVALUATORS.turns, 20_000).act(position, createRandom(seed)));
    totals.random += lengths.reduce((a, b) => a + b) / lengths.length;
    totals.longest += Math.max(...lengths);
  }
  expect(totals.search - totals.random).toBeGreaterThan(0.5 * (totals.longest - totals.random));
});

test('noise at the root draws visits to its choice', () => {
  const visitsOfLast = (noiseShare) => {
    const tree = searched(safePosition('standard', 8, 1), UNTRAINED_EVALUATORS.turns, 1);
    tree.noise[tree.options().at(-1).choice] = 1;
    tree.noiseShare = noiseShare;
    runOne(tree.search(60), UNTRAINED_EVALUATORS.turns);
    return tree.options().at(-1).visits;
  };
  expect(visitsOfLast(0.25)).toBeGreaterThan(visitsOfLast(0));
});

/** What a network that has learned everything would give. */
const KNOWING = singleEvaluator('turns', (state) => {
  const position = unpack('standard', state);
  const scores = new Float32Array(TURN_SCORES_SIZE);
  const inHand = position.hand >= 0 ? [position] : legalActions(position).map((give) => play(position, give));
  for (const given of inHand) {
    const marks = solver.actionValues(given);
    for (const place of legalActions(given))
      scores.set([Number(marks[place] === 'W'), Number(marks[place] === 'L')], turnScoreAt(given.hand, place - 16));
  }
  return scores;
});

test('in a proven draw, a player leaves the opponent more ways to lose than the first drawing action would', () => {
  const losingShare = (position) => {
    const [marks, safe] = [solver.actionValues(position), sensibleActions(position)];
    return safe.filter((place) => marks[place] === 'L').length / safe.length;
  };
  const totals = { trap: 0, plain: 0 };
  for (let seed = 0; seed < 25; seed++) {
    const position = safePosition('standard', 18, seed);
    if (solver.value(position) !== 'D') continue;
    const plain = bestOption(searched(position, KNOWING, 100).options()).choice;
    const trap = evaluatorPlayer(KNOWING, 100).act(position, createRandom(seed));
    expect(solver.actionValues(position)[trap]).toBe('D');
    totals.plain += losingShare(play(position, plain));
    totals.trap += losingShare(play(position, trap));
  }
  expect(totals.trap).toBeGreaterThan(1.1 * totals.plain);
});

test('in the opening alone, a player prefers a quiet placement to a sharp one with the better value', () => {
  const chosen = (length) => {
    const position = safePosition('standard', length, 1);
    const [quiet, sharp] = sensibleActions(position);
    // The other cells are bad, and a score is a chance of a win and then one of a loss.
    const chances = { [quiet - 16]: [0.01, 0.01], [sharp - 16]: [0.4, 0.2] };
    const tree = new Tree(fullGame('standard'), METHODS.turns.strategy({ transpositions: true, competes: true }));
    tree.start(pack(position));
    runOne(
      tree.search(1),
      scoring((_, at) => (chances[(at >> 1) % 16] ?? [0.01, 0.9])[at % 2]),
    );
    return tree.actionOf(bestOption(tree.options()).choice) === quiet ? 'quiet' : 'sharp';
  };
  expect([9, 11, 13].map(chosen)).toEqual(['quiet', 'quiet', 'sharp']);
});
