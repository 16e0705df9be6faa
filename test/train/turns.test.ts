import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/base/bytes.ts';
import { loadConfig } from '../../src/config/load.ts';
import { unpack } from '../../src/env/packed.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { joinSamples, VALUE_TARGET } from '../../src/model/sample.ts';
import { Solver } from '../../src/solver/solver.ts';
import { loadModel } from '../../src/store/models.ts';
import { readRunLog } from '../../src/store/run-log.ts';
import { playJob } from '../../src/train/self-play.ts';
import { localDispatcher, SelfPlayJobs } from '../../src/train/self-play-jobs.ts';
import { train } from '../../src/train/train.ts';
import { scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { tinyConfig as anyTinyConfig, weightsOf } from '../support/training.ts';

const tinyConfig = (changes) => anyTinyConfig({ network: { type: 'turns' }, ...changes });
const snapshot = snapshotOf(untrainedModel('standard', 'turns'));

function playGames(changes, firstGame, games) {
  return playJob(new SelfPlayJobs(loadConfig(tinyConfig(changes)).config, 1, snapshot).inputFor({ firstGame, games }));
}

test('every evaluated position in which a piece is to be given is a sample', async () => {
  const { samples, evaluations } = await playGames(
    { selfPlay: { emptyBoardShare: 0, minOpening: 12, maxOpening: 12 } },
    0,
    5,
  );
  expect(samples.length / 12).toBe(evaluations);
});

test("a proven position's target is its exact value, for the side that is to give", async () => {
  const solver = new Solver({ memoryMb: 16 });
  const late = { search: { simulations: 2000 }, selfPlay: { emptyBoardShare: 0, minOpening: 24, maxOpening: 24 } };
  const seen = new Set();
  for (let game = 0; game < 60; game++) {
    // A game's first position is its last sample, and this search proves it.
    const sample = (await playGames(late, game, 1)).samples.slice(-12);
    const value = solver.value(unpack('standard', sample));
    expect([...bytesOf(sample).subarray(VALUE_TARGET, VALUE_TARGET + 3)]).toEqual(
      [...'WDL'].map((mark) => (mark === value ? 255 : 0)),
    );
    seen.add(value);
  }
  expect(seen.size).toBe(3);
});

test('games are the same however they are cut into jobs, and differ from each other', async () => {
  const samplesOf = async (firstGame, games) => (await playGames({}, firstGame, games)).samples;
  expect(joinSamples([await samplesOf(0, 2), await samplesOf(2, 7)])).toEqual(await samplesOf(0, 9));
  expect(await samplesOf(0, 1)).not.toEqual(await samplesOf(1, 1));
});

test('for many workers a round ends in small pieces, and has the same samples', async () => {
  async function playFor(workers) {
    const round = new SelfPlayJobs(
      loadConfig(tinyConfig({ selfPlay: { games: 60, gamesPerJob: 10 } })).config,
      1,
      snapshot,
    );
    const sizes = [];
    const run = (task, input) => sizes.push(input.job.games) && task.runHere(input);
    await localDispatcher({ run, leastGames: 1 }, workers).play(round);
    return { sizes, samples: round.collect().samples };
  }
  const [one, three] = [await playFor(1), await playFor(3)];
  expect(one.sizes).toEqual([10, 10, 10, 10, 10, 10]);
  expect([three.sizes[0], ...three.sizes.slice(-3)]).toEqual([10, 1, 1, 1]);
  expect(three.samples).toEqual(one.samples);
});

test('any number of threads learns the same weights, from batches of several chunks', async () => {
  const config = tinyConfig({ replay: { capacity: 2000 }, training: { batchSize: 1100, reuse: 20 } });
  const out = scratch();
  for (const workers of [1, 2, 5]) await train(config, { out, name: `${workers}`, workers });
  expect(new Set(['1', '2', '5'].map((name) => weightsOf(out, name, 2))).size).toBe(1);
  expect(weightsOf(out, '1', 1)).not.toBe(weightsOf(out, '1', 2));
});

test('a config that names no network goes on with pair where its run or its starting model has that', async () => {
  const out = scratch();
  const from = saveModel(untrainedModel('standard', 'pair', { depth: 1 }), join(out, 'old'));
  const typeAfter = async (changes, options) =>
    loadModel((await train(anyTinyConfig(changes), { out, workers: 1, ...options })).checkpoints).info.network.type;
  expect(await typeAfter({ iterations: 1 }, { from })).toBe('pair');
  expect(await typeAfter({ iterations: 2 }, {})).toBe('pair');
  expect(await typeAfter({ iterations: 1 }, { name: 'new' })).toBe('gnn');
});

test('a short run learns from random weights', async () => {
  const config = {
    iterations: 3,
    network: { type: 'turns' },
    selfPlay: { games: 150, gamesPerJob: 25 },
    training: { batchSize: 512 },
    arena: { games: 2, simulations: 0, searchPositions: 0, closingGames: 0 },
  };
  const { history, logs } = await train(config, { out: scratch(), workers: 1 });
  // Over seeds 1 to 3, the network errs in 47 to 49% of positions untrained, and in 29 to 30% at the end.
  const mistakesOf = (row) => (row.policy_early + row.policy_middle + row.policy_late) / 3;
  const limit = 33;
  expect(mistakesOf(readRunLog(logs).start.mistakes)).toBeGreaterThan(limit);
  expect(mistakesOf(history.at(-1))).toBeLessThan(limit);
});
