import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/base/bytes.ts';
import { createRandom } from '../../src/base/random.ts';
import { loadConfig } from '../../src/config/load.ts';
import { pack, unpack } from '../../src/env/packed.ts';
import { isOver, legalActions, piecesPlaced, play, safeActions } from '../../src/env/position.ts';
import { fullGame, RULE_SETS } from '../../src/env/rules.ts';
import { TURN_LOGITS, UNTRAINED_EVALUATORS } from '../../src/mcts/evaluator.ts';
import { Tactics } from '../../src/mcts/tactics.ts';
import { CHANCES_BY_CODE } from '../../src/methods/chances-code.ts';
import { endgameValue } from '../../src/methods/gnn/endgame.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { ACTION_VALUE_TARGET, joinSamples, POLICY_TARGET } from '../../src/model/sample.ts';
import { countExamples, drawExamples } from '../../src/model/sampling.ts';
import { Solver } from '../../src/solver/solver.ts';
import { Replay } from '../../src/train/replay.ts';
import { playGames } from '../../src/train/self-play.ts';
import { untrainedModel } from '../support/models.ts';
import { safePositions } from '../support/positions.ts';

const solver = new Solver({ memoryMb: 16 });
const network = kernelEvaluator(snapshotOf(untrainedModel('standard', 'gnn', { depth: 1 })));

async function samplesOf({ evaluator = network, firstGame = 0, games = 6, noiseShare = 0.25, ...changes } = {}) {
  const settings = { ...loadConfig({ network: { type: 'gnn' }, ...changes }).config, noiseShare };
  return (await playGames(evaluator, fullGame('standard'), settings, { firstGame, games })).samples;
}

function decode(samples) {
  return Array.from({ length: samples.length / 12 }, (_, index) => {
    const part = (start) => [...bytesOf(samples).subarray(48 * index + start, 48 * index + start + 16)];
    return {
      position: unpack('standard', samples, 12 * index),
      policy: part(POLICY_TARGET),
      codes: part(ACTION_VALUE_TARGET),
    };
  });
}

test.each(RULE_SETS)("the endgame's search agrees with the solver under the %s rules", (rules) => {
  const tactics = new Tactics(fullGame(rules));
  const giving = safePositions(22, 28, fc.constant(rules)).filter(
    (position) => position.hand < 0 && piecesPlaced(position) >= 11 && !isOver(position),
  );
  const values = fc.sample(giving, { numRuns: 100, seed: 1 }).map((position) => {
    tactics.inspect(pack(position), 0);
    const value = 'LDW'[1 + endgameValue(fullGame(rules), pack(position), 0, tactics.legal, tactics.safe)];
    expect(value).toBe(solver.value(position));
    return value;
  });
  expect(new Set(values).size).toBe(3);
});

test("late in the game, each tried turn's target is its exact value for the side that places", async () => {
  const late = decode(await samplesOf({ games: 25, selfPlay: { minOpening: 19, maxOpening: 22 } }));
  const seen = new Set();
  for (const { position, codes } of late.filter(({ position }) => position.hand >= 0)) {
    const { marks } = solver.solve(position, { actions: true });
    for (const [cell, code] of codes.entries()) {
      if (code === 0) continue;
      expect([...CHANCES_BY_CODE.subarray(3 * code, 3 * code + 3)]).toEqual(
        [...'WDL'].map((mark) => Number(mark === marks[16 + cell])),
      );
      seen.add(marks[16 + cell]);
    }
  }
  expect(seen.size).toBe(3);
});

test('a policy target covers exactly the safe actions', async () => {
  for (const { position, policy } of decode(await samplesOf())) {
    expect(legalActions(position).filter((action) => policy[action % 16] > 0)).toEqual(safeActions(position));
  }
});

test('the turns that are tried do not depend on their outcomes, but noise and the policy sway them', async () => {
  const tried = async (changes) => {
    const [, ...placing] = decode(
      await samplesOf({
        games: 1,
        search: { simulations: 16 },
        selfPlay: { minOpening: 10, maxOpening: 10 },
        ...changes,
      }),
    );
    return placing
      .filter(({ position }) => piecesPlaced(position) === 5)
      .map(({ position, codes }) => [position.hand, codes.map(Boolean)]);
  };
  const changed = (change) => ({
    ...UNTRAINED_EVALUATORS.gnn,
    evaluate: (state) => UNTRAINED_EVALUATORS.gnn.evaluate(state).map(change),
  });
  const flat = await tried({ evaluator: UNTRAINED_EVALUATORS.gnn });
  expect(flat.flat(2).filter((each) => each === true)).toHaveLength(16);
  expect(
    await tried({ evaluator: changed((x, at) => (at >= 32 && at < TURN_LOGITS ? 0.05 * (1 + (at % 7)) : x)) }),
  ).toEqual(flat);
  expect(await tried({ evaluator: changed((x, at) => (at >= TURN_LOGITS ? 9 * (at % 2) : x)) })).not.toEqual(flat);
  expect(await tried({ evaluator: UNTRAINED_EVALUATORS.gnn, noiseShare: 1 })).not.toEqual(flat);
});

test('games are the same however they are cut into jobs', async () => {
  const parts = [await samplesOf({ games: 2 }), await samplesOf({ firstGame: 2, games: 4 })];
  expect(joinSamples(parts)).toEqual(await samplesOf());
});

test('a batch draws all the samples of a board together, and each board as often as any other', async () => {
  const samples = await samplesOf({ games: 2 });
  const boards = decode(samples).filter(({ position }) => position.hand < 0);
  expect(countExamples(samples, true)).toBe(boards.length);
  const replay = new Replay(1000);
  replay.add(samples);
  const drawn = decode(drawExamples(replay.view(), 100 * boards.length, true, createRandom(1)));
  for (const { position } of boards) {
    const ofBoard = (all) => all.filter((each) => String(each.position.cells) === String(position.cells));
    const times = ofBoard(drawn).length / ofBoard(decode(samples)).length;
    expect(Number.isInteger(times)).toBe(true);
    expect(Math.abs(times - 100)).toBeLessThan(30);
  }
  const [first, next] = decode(samples);
  expect(next.position).toEqual(play(first.position, next.position.hand));
});
