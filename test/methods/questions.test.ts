import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../src/base/bytes.ts';
import { createRandom } from '../../src/base/random.ts';
import { loadConfig } from '../../src/config/load.ts';
import { pack, unpack } from '../../src/env/packed.ts';
import { legalActions, sensibleActions } from '../../src/env/position.ts';
import { fullGame } from '../../src/env/rules.ts';
import { isMistake } from '../../src/env/suite.ts';
import { runOne } from '../../src/mcts/coroutine.ts';
import { actionChancesAt, ROW_SIZES, singleEvaluator } from '../../src/mcts/evaluator.ts';
import { EDGES } from '../../src/mcts/nodes.ts';
import { Tree } from '../../src/mcts/tree.ts';
import { CHANCES_BY_CODE, chancesCode } from '../../src/methods/chances-code.ts';
import { METHODS } from '../../src/methods/index.ts';
import { ACTION_VALUE_TARGET, POLICY_TARGET, VALUE_TARGET } from '../../src/model/sample.ts';
import { evaluatorPlayer } from '../../src/players/search.ts';
import { Solver } from '../../src/solver/solver.ts';
import { playGames } from '../../src/train/self-play.ts';
import { anyPositions, safePosition, safePositions } from '../support/positions.ts';

const solver = new Solver({ memoryMb: 16 });
const GAME = fullGame('standard');

function giving(numberAt) {
  const row = new Float32Array(ROW_SIZES.questions);
  return singleEvaluator('questions', (state) => row.map((_, at) => numberAt(at, state)));
}

const FLAT = giving(() => 1 / 3);

function searched(position, evaluator, simulations, competes = true) {
  const tree = new Tree(fullGame(position.rules), METHODS.questions.strategy({ transpositions: true, competes }));
  tree.start(pack(position));
  runOne(tree.search(simulations), evaluator);
  return tree;
}

describe.each([
  ['flat', FLAT],
  ['certain and wrong', giving((at, state) => Number((state[0] >>> 0) % 3 === at % 3))],
  ['not numbers', giving(() => Number.NaN)],
])('with chances that are %s', (_, evaluator) => {
  test.each([true, false])('every bound holds for the exact value (in play: %s)', (competes) => {
    fc.assert(
      fc.property(safePositions(17, 28), (position) => {
        const { nodes } = searched(position, evaluator, 100, competes);
        for (let node = 0; node < nodes.count; node++) {
          const exact = 'LDW'.indexOf(solver.value(unpack(position.rules, nodes.states, 3 * node))) - 1;
          expect(nodes.lower[node] <= exact && exact <= nodes.upper[node]).toBe(true);
        }
      }),
      { numRuns: 25 },
    );
  });

  test('a search that is long enough makes no mistake late in the game', () => {
    fc.assert(
      fc.property(safePositions(21, 28), (position) => {
        const action = evaluatorPlayer(evaluator, 50_000).act(position, createRandom(1));
        expect(isMistake({ position, marks: solver.actionValues(position) }, action)).toBe(false);
      }),
      { numRuns: 40 },
    );
  });

  test.each([0, 1])('with %i simulations, a player takes a win and gives no winning piece', (simulations) => {
    fc.assert(
      fc.property(anyPositions, (position) => {
        expect(sensibleActions(position)).toContain(
          evaluatorPlayer(evaluator, simulations).act(position, createRandom(1)),
        );
      }),
    );
  });
});

test('N simulations evaluate at most N positions', () => {
  fc.assert(
    fc.property(safePositions(), fc.integer({ min: 1, max: 100 }), (position, simulations) => {
      let evaluations = 0;
      const counting = singleEvaluator('questions', (state) => {
        evaluations++;
        return FLAT.evaluate(state);
      });
      expect(legalActions(position)).toContain(evaluatorPlayer(counting, simulations).act(position, createRandom(1)));
      expect(evaluations).toBeLessThanOrEqual(simulations);
    }),
  );
});

test("an action's chances are its taker's, for a give as for a placement", () => {
  for (const position of [12, 13].map((actions) => safePosition('standard', actions, 1))) {
    const favoured = sensibleActions(position).at(-1);
    const evaluator = giving((at) =>
      at === actionChancesAt(favoured) ? 0.9 : at === actionChancesAt(favoured) + 2 ? 0.01 : 1 / 3,
    );
    const tree = searched(position, evaluator, 1);
    expect(tree.actionOf(tree.options().reduce((a, b) => (b.merit > a.merit ? b : a)).choice)).toBe(favoured);
  }
});

test('below the root, the search follows the policy among actions of equal chances', () => {
  const lastLegal = (state) => sensibleActions(unpack('standard', state)).at(-1);
  const shareOfLast = (logit) => {
    const evaluator = giving((at, state) => (at < 32 ? logit * Number(at === lastLegal(state)) : 1 / 3));
    const { nodes } = searched(safePosition('standard', 8, 1), evaluator, 60);
    const inner = [...Array(nodes.count).keys()].slice(1).filter((node) => nodes.visits[node] > 0);
    const follows = (node) => nodes.edgeVisits[node * EDGES + (31 - Math.clz32(nodes.choices[node]))] > 0;
    return inner.filter(follows).length / inner.length;
  };
  expect(shareOfLast(8)).toBeGreaterThan(0.8);
  expect(shareOfLast(-8)).toBeLessThan(0.2);
});

test('in self-play every action is tried once, and noise then draws visits to its choice', () => {
  const visitsWith = (noiseShare) => {
    const tree = searched(safePosition('standard', 8, 1), FLAT, 1, false);
    tree.noise[tree.options().at(-1).choice] = 1;
    tree.noiseShare = noiseShare;
    runOne(tree.search(tree.options().length), FLAT);
    expect(tree.options().map(({ visits }) => visits)).toEqual(tree.options().map(() => 1));
    runOne(tree.search(40), FLAT);
    return tree.options().at(-1).visits;
  };
  expect(visitsWith(0.25)).toBeGreaterThan(visitsWith(0));
});

test('a long search gives every safe action its exact chances as the target, and a policy on the best', async () => {
  const selfPlay = { gamesPerJob: 1, minOpening: 21, maxOpening: 22 };
  const { config } = loadConfig({ network: { type: 'relational' }, search: { simulations: 10_000 }, selfPlay });
  const { samples } = await playGames(FLAT, GAME, { ...config, noiseShare: 0.25 }, { firstGame: 0, games: 40 });
  const seen = new Set();
  const exactly = (mark) => [...'WDL'].map((each) => Number(each === mark));
  for (let at = 0; at < samples.length; at += 12) {
    const [position, bytes] = [unpack('standard', samples, at), bytesOf(samples).subarray(4 * at)];
    const { value, marks } = solver.solve(position, { actions: true });
    expect([...bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3)].map((byte) => byte / 255)).toEqual(exactly(value));
    for (const action of sensibleActions(position)) {
      const code = bytes[ACTION_VALUE_TARGET + (action % 16)];
      expect([...CHANCES_BY_CODE.subarray(3 * code, 3 * code + 3)]).toEqual(exactly(marks[action]));
      if (bytes[POLICY_TARGET + (action % 16)] === 255) expect(marks[action]).toBe(value);
      seen.add(marks[action]);
    }
  }
  expect(seen.size).toBe(3);
});

test('a byte holds chances rightly on average', () => {
  const random = createRandom('codes');
  fc.assert(
    fc.property(fc.nat(1000), fc.nat(1000), (a, b) => {
      const [win, loss] = [Math.min(a, b) / 1000, Math.abs(a - b) / 1000];
      const codes = Array.from({ length: 2000 }, () => chancesCode(win, loss, random));
      const meanOf = (outcome) =>
        codes.reduce((sum, code) => sum + CHANCES_BY_CODE[3 * code + outcome], 0) / codes.length;
      expect(Math.min(...codes)).toBeGreaterThan(0);
      for (const [outcome, chance] of [win, 1 - win - loss, loss].entries())
        expect(meanOf(outcome)).toBeCloseTo(chance, 2);
    }),
    { numRuns: 30 },
  );
});

test("a demonstration teaches its own action the game's outcome", () => {
  const sample = pack(safePosition('standard', 9, 1), new Int32Array(12));
  const action = sensibleActions(safePosition('standard', 9, 1))[0];
  bytesOf(sample)[POLICY_TARGET + (action % 16)] = bytesOf(sample)[VALUE_TARGET + 2] = 255;
  const { shares } = METHODS.questions.targetsOf(sample, { value: 1, actionValues: 1 }).actionValues;
  expect([...shares.keys()].filter((at) => shares[at] > 0)).toEqual([3 * action + 2]);
});
