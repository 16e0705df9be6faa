import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { pack, unpack } from '../../src/env/packed.ts';
import { legalActions, play, safeActions, sensibleActions, winningActions } from '../../src/env/position.ts';
import { fullGame } from '../../src/env/rules.ts';
import { isMistake } from '../../src/env/suite.ts';
import { runOne } from '../../src/mcts/coroutine.ts';
import { FLAT_EVALUATOR, singleEvaluator } from '../../src/mcts/evaluator.ts';
import { sampleDirichlet } from '../../src/mcts/noise.ts';
import { puctSearch } from '../../src/mcts/puct.ts';
import { bestOption } from '../../src/mcts/results.ts';
import { Tactics } from '../../src/mcts/tactics.ts';
import { Tree } from '../../src/mcts/tree.ts';
import { evaluatorPlayer } from '../../src/players/search.ts';
import { Solver } from '../../src/solver/solver.ts';
import { anyPositions, safePosition, safePositions } from '../support/positions.ts';

const FULL = { exploration: 1.5, pruneUnsafe: true, proofs: true, transpositions: true, backup: 'best' };
const PLAIN = { exploration: 1.5, pruneUnsafe: false, proofs: false, transpositions: false, backup: 'mean' };
const solver = new Solver({ memoryMb: 16 });
const maskOf = (actions) => actions.reduce((mask, action) => mask | (1 << (action % 16)), 0);

function run(tree, simulations, evaluator = FLAT_EVALUATOR) {
  runOne(tree.search(simulations), evaluator);
  return tree;
}

function searched(position, settings, simulations, evaluator) {
  const tree = new Tree(fullGame(position.rules), puctSearch(settings));
  tree.start(pack(position));
  return run(tree, simulations, evaluator);
}

test('the fast tactics agree with the plain rules', () => {
  fc.assert(
    fc.property(fc.oneof(anyPositions, safePositions()), (position) => {
      const tactics = new Tactics(fullGame(position.rules));
      tactics.inspect(pack(position), 0);
      const plain = [legalActions, winningActions, safeActions].map((find) => maskOf(find(position)));
      expect([tactics.legal, tactics.wins, tactics.safe]).toEqual(plain);
    }),
    { numRuns: 500 },
  );
});

test('with a flat network, even plain search takes a win and gives no winning piece', () => {
  const tactical = anyPositions.filter((position) => winningActions(position).length > 0 || position.hand < 0);
  fc.assert(
    fc.property(tactical, (position) => {
      const tree = searched(position, PLAIN, 3000);
      const action = tree.actionOf(bestOption(tree.options()).choice);
      expect(sensibleActions(position)).toContain(action);
    }),
    { numRuns: 40 },
  );
});

test.each([true, false])('every bound holds for the exact value (transpositions: %s)', (transpositions) => {
  fc.assert(
    fc.property(safePositions(17, 26), (position) => {
      const { nodes } = searched(position, { ...FULL, transpositions }, 300);
      for (let node = 0; node < nodes.count; node++) {
        if (nodes.choices[node] === 0) continue;
        const exact = 'LDW'.indexOf(solver.value(unpack(position.rules, nodes.states, 3 * node))) - 1;
        expect(nodes.lower[node] <= exact && exact <= nodes.upper[node]).toBe(true);
        expect(nodes.win[node] + nodes.loss[node]).toBeLessThan(1.001);
      }
    }),
    { numRuns: 30 },
  );
});

test('a search that is long enough makes no mistake late in the game', () => {
  fc.assert(
    fc.property(safePositions(20, 26), (position) => {
      const action = evaluatorPlayer(FLAT_EVALUATOR, 50_000).act(position, createRandom(1));
      expect(isMistake({ position, marks: solver.actionValues(position) }, action)).toBe(false);
    }),
  );
});

test('a lost position is resisted for longer than a random safe action would', () => {
  const totals = { search: 0, random: 0, longest: 0 };
  for (let seed = 0; seed < 600; seed++) {
    const position = safePosition('standard', 19 + (seed % 2), seed);
    if (solver.value(position) !== 'L') continue;
    const lasts = (action) => solver.solve(play(position, action), { line: true }).distance;
    const lengths = sensibleActions(position).map(lasts);
    totals.search += lasts(evaluatorPlayer(FLAT_EVALUATOR, 20_000).act(position, createRandom(seed)));
    totals.random += lengths.reduce((a, b) => a + b) / lengths.length;
    totals.longest += Math.max(...lengths);
  }
  expect(totals.search - totals.random).toBeGreaterThan(0.5 * (totals.longest - totals.random));
});

test('N simulations evaluate at most N positions', () => {
  fc.assert(
    fc.property(safePositions(), fc.integer({ min: 1, max: 300 }), (position, simulations) => {
      let evaluations = 0;
      const counting = singleEvaluator('puct', (state) => {
        evaluations++;
        return FLAT_EVALUATOR.evaluate(state);
      });
      expect(legalActions(position)).toContain(evaluatorPlayer(counting, simulations).act(position, createRandom(1)));
      expect(evaluations).toBeLessThanOrEqual(simulations);
    }),
  );
});

test('extreme logits on illegal actions leave legal priors that sum to 1', () => {
  fc.assert(
    fc.property(safePositions(2, 12), (position) => {
      const row = new Float32Array(35).fill(3e38, 0, 32);
      for (const action of legalActions(position)) row[action] = -3e38;
      const extreme = singleEvaluator('puct', () => row);
      fc.pre(safeActions(position).length > 1);
      const tree = searched(position, FULL, 1, extreme);
      expect(tree.options().reduce((sum, { prior }) => sum + prior, 0)).toBeCloseTo(1, 5);
    }),
  );
});

test('the tree below a played action is kept', () => {
  const tree = searched(safePosition('standard', 8, 1), FULL, 500);
  const { choice, visits } = tree.options().reduce((a, b) => (b.visits > a.visits ? b : a));
  tree.advance(choice);
  expect(tree.nodes.visits[tree.root]).toBe(visits - 1);
  expect(run(tree, 100).nodes.visits[tree.root]).toBe(visits + 99);
});

test('noise is a distribution over the choices, with the variance of a Dirichlet', () => {
  const random = createRandom('noise');
  const noise = new Float32Array(16);
  let squares = 0;
  for (let draw = 0; draw < 4000; draw++) {
    sampleDirichlet(noise, 0b11110, 0.5, random);
    expect(noise[1] + noise[2] + noise[3] + noise[4]).toBeCloseTo(1, 5);
    squares += (noise[1] - 0.25) ** 2;
  }
  expect(squares / 4000).toBeCloseTo((0.25 * 0.75) / 3, 2);
});
