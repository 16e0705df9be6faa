import { expect, test } from 'vitest';
import { createRandom, loadModel, train } from '../../src/index.ts';
import { initialWeights } from '../../src/model/network.ts';
import { runCli, scratch } from '../support/cli.ts';
import { relativeDistance } from '../support/samples.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

test.each([
  ['gnn', 'standard'],
  ['gnn', 'advanced'],
  ['relational', 'standard'],
])('a seed fixes the weights of %s for any workers and across a resume (%s)', async (type, rules) => {
  const tiny = (changes) => tinyConfig({ rules, network: { type }, selfPlay: { minOpening: 14 }, ...changes });
  const out = scratch();
  await train(tiny(), { out, name: 'whole', workers: 1 });
  await train(tiny({ iterations: 1 }), { out, name: 'resumed', workers: 3 });
  await train(tiny(), { out, name: 'resumed', workers: 2 });
  expect(weightsOf(out, 'resumed', 2)).toBe(weightsOf(out, 'whole', 2));
  expect(weightsOf(out, 'whole', 2)).not.toBe(weightsOf(out, 'whole', 1));
});

test('a run on stock operations learns what one on fused operations does', async () => {
  const out = scratch();
  const [fused, stock] = await Promise.all(
    ['fused', 'stock'].map(async (operations) => {
      const training = { operations, optimizer: 'adamw', batchSize: 4, shards: 2 };
      const config = tinyConfig({ iterations: 1, selfPlay: { games: 4, minOpening: 19, maxOpening: 20 }, training });
      return loadModel((await train(config, { out, name: operations, workers: 1 })).checkpoints);
    }),
  );
  const first = initialWeights(fused.info.network, createRandom(1, 'weights'));
  const moved = ({ weights }) => weights.map((weight, at) => weight - first[at]);
  expect(relativeDistance(moved(stock), moved(fused))).toBeLessThan(0.02);
  expect(stock.weights).not.toEqual(fused.weights);
  expect(stock.info.network).toEqual(fused.info.network);
});

test("a run's first lines say what it learns from, what computes it, and how it searches", async () => {
  const firstLines = async (...sets) => {
    const flags = [
      'selfPlay.games=4',
      'arena.simulations=0',
      'arena.policyPositions=6',
      'arena.closingGames=0',
      ...sets,
    ].flatMap((set) => ['--set', set]);
    const { code, stderr } = await runCli(['train', 'smoke', '--iterations', '1', '--workers', '1', ...flags], {
      cwd: scratch(),
    });
    expect(code, stderr).toBe(0);
    expect(stderr).toMatch(/^The workers were busy for \d+% of the time$/m);
    return stderr;
  };
  expect(await firstLines('network.type=turns')).toMatch(
    /^Run smoke: turns .*\nIt .*hand-made features, computed by its own SIMD kernel, not TF.js\nMethod turns/,
  );
  expect(await firstLines('network.type=relational', 'search.method=puct')).toMatch(
    /^Run smoke: relational .*\nIt .*the raw planes, computed by TF.js with fused operations\nMethod questions, searching by puct; .* by the end\n/,
  );
});

test('Muon trains a network with a kernel of its own too', async () => {
  const out = scratch();
  const [adamw, muon] = await Promise.all(
    ['adamw', 'muon'].map((optimizer) =>
      train(tinyConfig({ iterations: 1, network: { type: 'turns' }, training: { optimizer } }), {
        out,
        name: optimizer,
        workers: 1,
      }),
    ),
  );
  expect(muon.history[0].value_loss).toBeCloseTo(adamw.history[0].value_loss, 1);
  expect(weightsOf(out, 'muon', 1)).not.toBe(weightsOf(out, 'adamw', 1));
});

test('a short run of gnn learns the late game from random weights', async () => {
  const out = scratch();
  const config = {
    iterations: 4,
    selfPlay: { games: 500, minOpening: 20, maxOpening: 22 },
    training: { batchSize: 32, shards: 2 },
    arena: { games: 2, simulations: 0, searchPositions: 0, closingGames: 0 },
  };
  let before = {};
  const onEvent = (event) => {
    if (event.type === 'start-measured') before = event.mistakes;
  };
  const { history } = await train(config, { out, onEvent });
  // These 500 positions give a standard error of about 3 points for the difference.
  expect(history.at(-1).policy_late).toBeLessThan(before.policy_late - 9);
});
