import { expect, test } from 'vitest';
import { accuracy, loadModel, loadPlayer, train } from '../../src/index.ts';
import { runCli, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

const tiny = (changes) => tinyConfig({ network: { type: 'relational' }, selfPlay: { minOpening: 14 }, ...changes });

test.each(['standard', 'advanced'])(
  'a seed fixes the weights for any workers and across a resume (%s)',
  async (rules) => {
    const out = scratch();
    await train(tiny({ rules }), { out, name: 'whole', workers: 1 });
    await train(tiny({ rules, iterations: 1 }), { out, name: 'resumed', workers: 3 });
    await train(tiny({ rules }), { out, name: 'resumed', workers: 2 });
    expect(weightsOf(out, 'resumed', 2)).toBe(weightsOf(out, 'whole', 2));
    expect(weightsOf(out, 'whole', 2)).not.toBe(weightsOf(out, 'whole', 1));
  },
);

test("a run's first lines say what it learns from, what computes it, and how it searches", async () => {
  const firstLines = async (...sets) => {
    const flags = ['selfPlay.games=4', 'arena.simulations=0', ...sets].flatMap((set) => ['--set', set]);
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
    /^Run smoke: relational .*\nIt .*the raw planes, computed by TF.js\nMethod questions, searching by puct; .* by the end\n/,
  );
});

test('Muon trains a network with a kernel of its own too', async () => {
  const out = scratch();
  const [adamw, muon] = await Promise.all(
    ['adamw', 'muon'].map((optimizer) =>
      train(tinyConfig({ iterations: 1, training: { optimizer } }), { out, name: optimizer, workers: 1 }),
    ),
  );
  expect(muon.history[0].value_loss).toBeCloseTo(adamw.history[0].value_loss, 1);
  expect(weightsOf(out, 'muon', 1)).not.toBe(weightsOf(out, 'adamw', 1));
});

test('zero:N is the shipped relational model, which has learned from self-play alone', async () => {
  const mistakesOf = async (player, positions) => 100 * (await accuracy(player, { positions, workers: 1 })).all.rate;
  const untrained = saveModel(untrainedModel('standard', 'relational'), scratch());
  expect(loadModel('checkpoints/shipped/zero').info).toMatchObject({
    network: { type: 'relational' },
    selfPlayOnly: true,
  });
  expect(await mistakesOf('zero:0', 1500)).toBeLessThan(26);
  expect(await mistakesOf(`net:0:${untrained}`, 1500)).toBeGreaterThan(40);
  await expect(loadPlayer('zero:10', { rules: 'advanced' })).rejects.toThrow('trained for the standard rules');
});
