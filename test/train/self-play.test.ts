import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/base/bytes.ts';
import { createRandom } from '../../src/base/random.ts';
import { loadConfig } from '../../src/config/load.ts';
import { createEvaluator } from '../../src/device/evaluators.ts';
import { formatPosition } from '../../src/env/notation.ts';
import { unpack } from '../../src/env/packed.ts';
import { legalActions, piecesPlaced, sideToAct } from '../../src/env/position.ts';
import { fullGame } from '../../src/env/rules.ts';
import { FLAT_EVALUATOR } from '../../src/mcts/evaluator.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { ACTION_VALUE_TARGET, joinSamples, POLICY_TARGET, VALUE_TARGET } from '../../src/model/sample.ts';
import { augment } from '../../src/model/sampling.ts';
import { withPool } from '../../src/node/pool.ts';
import { Solver } from '../../src/solver/solver.ts';
import { Replay } from '../../src/train/replay.ts';
import { conditionAt, learningRateAt, noiseShareAt } from '../../src/train/schedule.ts';
import { playGames, playJob } from '../../src/train/self-play.ts';
import { localDispatcher, SelfPlayJobs } from '../../src/train/self-play-jobs.ts';
import { untrainedModel } from '../support/models.ts';
import { tinyConfig } from '../support/training.ts';

const GAME = fullGame('standard');
const model = untrainedModel('standard', 'resnet', { depth: 1 });
const solver = new Solver({ memoryMb: 16 });
const roundOf = (changes, iteration = 1) =>
  new SelfPlayJobs(
    loadConfig(tinyConfig({ network: { type: 'resnet', depth: 1 }, ...changes })).config,
    iteration,
    snapshotOf(model),
  );

function decode(samples) {
  return Array.from({ length: samples.length / 12 }, (_, index) => {
    const part = (start, length) => [...bytesOf(samples).subarray(48 * index + start, 48 * index + start + length)];
    const position = unpack('standard', samples, 12 * index);
    return {
      position,
      policy: part(POLICY_TARGET, 16),
      actionValues: part(ACTION_VALUE_TARGET, 16),
      value: part(VALUE_TARGET, 3),
    };
  });
}

/** From late starts, with enough search to prove them. */
async function provenSamples() {
  const { settings } = roundOf({
    search: { simulations: 10_000 },
    selfPlay: { emptyBoardShare: 0, minOpening: 21, maxOpening: 22 },
    targets: { innerVisits: 0 },
  });
  return (await playGames(FLAT_EVALUATOR, GAME, settings, { firstGame: 0, games: 60 })).samples;
}

function expectExactTargets(samples) {
  for (const { position, policy, value } of decode(samples)) {
    const exact = solver.solve(position, { actions: true });
    expect(value).toEqual([...'WDL'].map((mark) => (mark === exact.value ? 255 : 0)));
    const favoured = legalActions(position).filter((action) => policy[action % 16] > 0);
    expect(new Set(favoured.map((action) => exact.marks[action]))).toEqual(
      new Set(exact.value === 'L' ? [] : [exact.value]),
    );
    expect(policy.filter(Boolean)).toHaveLength(favoured.length);
  }
}

test('a proven position has its exact value as the target, and a policy on best actions only', async () => {
  expectExactTargets(await provenSamples());
});

test('augmentation moves the targets with the board', async () => {
  const samples = await provenSamples();
  augment(samples, GAME, createRandom(1));
  expect(samples).not.toEqual(await provenSamples());
  expectExactTargets(samples);
});

test("with outcomes as targets, a turn's place and give get the same one, and a draw is a draw for both", async () => {
  const { settings } = roundOf({
    search: { simulations: 60, pruneUnsafe: false, proofs: false, transpositions: false },
    selfPlay: { emptyBoardShare: 0, minOpening: 22, maxOpening: 24, temperature: 0 },
    targets: { policy: 'visits', outcomeShare: 1, innerVisits: 0 },
  });
  const endings = new Set();
  for (let firstGame = 0; firstGame < 40; firstGame++) {
    const samples = decode((await playGames(FLAT_EVALUATOR, GAME, settings, { firstGame, games: 1 })).samples);
    const forFirstSeat = new Set(
      samples.map(({ position, value }) => String(sideToAct(position) === 0 ? value : value.toReversed())),
    );
    expect(forFirstSeat.size).toBe(1);
    endings.add([...forFirstSeat][0]);
  }
  expect(endings).toEqual(new Set(['255,0,0', '0,255,0', '0,0,255']));
});

test('games are the same however they are batched or cut into jobs', async () => {
  const { settings } = roundOf({ selfPlay: { emptyBoardShare: 0.5 } });
  const play = async (firstGame, games, batch) =>
    (await playGames({ ...(await createEvaluator(model)), batch }, GAME, settings, { firstGame, games })).samples;
  expect(await play(0, 9, 4)).toEqual(await play(0, 9, 1));
  expect(joinSamples([await play(0, 2, 2), await play(2, 7, 7)])).toEqual(await play(0, 9, 1));
});

test('1 worker and 4 play the same games, which differ from each other', async () => {
  const changes = { selfPlay: { emptyBoardShare: 1, games: 20 }, targets: { innerVisits: 0 } };
  const rounds = [roundOf(changes), roundOf(changes)];
  await withPool(1, (pool) => localDispatcher(pool).play(rounds[0]));
  await withPool(4, (pool) => localDispatcher(pool).play(rounds[1]));
  const { samples } = rounds[0].collect();
  expect(rounds[1].collect().samples).toEqual(samples);
  const afterFour = decode(samples).filter(({ position }) => piecesPlaced(position) === 4 && position.hand < 0);
  expect(new Set(afterFour.map(({ position }) => formatPosition(position))).size).toBe(20);
});

test('a malformed, stale or repeated result is dropped', async () => {
  const [earlier, round] = [roundOf({}, 1), roundOf({}, 2)];
  const [stale, result] = await Promise.all([earlier, round].map((each) => playJob(each.inputFor(each.jobs[0]))));
  const malformed = [
    null,
    'text',
    {},
    { ...result, games: 99 },
    { ...result, firstGame: 13 },
    { ...result, samples: result.samples.subarray(1) },
  ];
  expect([...malformed, stale, result, result].map((message) => round.accept(message))).toEqual([
    ...Array(7).fill(false),
    true,
    false,
  ]);
  expect(round.pending()).toEqual(round.jobs.slice(1));
});

test('the replay buffer holds the newest samples, and draws the same once refilled', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.array(fc.nat(30), { minLength: 1 }), (capacity, counts) => {
      const replay = new Replay(capacity);
      const all = [];
      for (const count of [1, ...counts]) {
        const samples = Int32Array.from({ length: 12 * count }, (_, word) => all.length + word);
        all.push(...samples);
        replay.add(samples);
      }
      expect([...replay.contents()]).toEqual(all.slice(-12 * capacity));
      const refilled = new Replay(capacity);
      refilled.add(replay.contents());
      expect(refilled.draw(10, createRandom(1))).toEqual(replay.draw(10, createRandom(1)));
    }),
  );
});

test('a buffer with a growth below 1 holds that share of all samples, the newest, and never less than the last ones', () => {
  const replay = new Replay(100);
  const sizes = [1, 2, 3, 4, 5].map((iteration) => {
    replay.add(new Int32Array(12 * 10).fill(iteration), 0.4);
    return replay.size;
  });
  expect(sizes).toEqual([10, 14, 18, 22, 26]);
  expect([...new Set(replay.contents())]).toEqual([3, 4, 5]);
});

test('schedules fall over their own length, and then hold a floor above 0', () => {
  const { config } = loadConfig({
    iterations: 3,
    training: { scheduleIterations: 10 },
    curriculum: { stageIterations: 2 },
  });
  expect([1, 10, 999].map((iteration) => learningRateAt(config, iteration))).toEqual([
    config.training.learningRate,
    config.training.finalLearningRate,
    config.training.finalLearningRate,
  ]);
  expect([1, 10, 999].map((iteration) => noiseShareAt(config, iteration))).toEqual([0.25, 0.1, 0.1]);
  expect([1, 2, 3, 6, 7, 999].map((iteration) => conditionAt(config, iteration).attributes)).toEqual([
    1, 1, 2, 3, 4, 4,
  ]);
});
