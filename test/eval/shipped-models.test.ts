// The shipped weights are as strong as the manual says. Each limit has a control with nothing learned, which misses it.
import { describe, expect, test } from 'vitest';
import { accuracy, loadModel } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

// The limits are percentages, a little above the 16.6 and 19.4 that these models make.
describe.each([
  ['standard', 18],
  ['advanced', 21],
])('the shipped model of the %s rules', (rules, limit) => {
  const mistakesOf = async (player, positions) =>
    100 * (await accuracy(player, { rules, positions, workers: 1 })).all.rate;

  test(`errs in under ${limit}% of the test suite without search`, async () => {
    const untrained = saveModel(untrainedModel(rules, 'turns'), scratch());
    expect(await mistakesOf('net:0')).toBeLessThan(limit);
    expect(await mistakesOf(`net:0:${untrained}`)).toBeGreaterThan(limit);
  });

  test('errs in under 3% with 200 simulations', async () => {
    expect(await mistakesOf('net:200', 600)).toBeLessThan(3);
    expect(await mistakesOf('mcts:200', 600)).toBeGreaterThan(3);
  });
});

test.each([
  ['standard', 'zero', 27],
  ['advanced', 'zero-advanced', 42],
])('zero:N under the %s rules is a gnn that has learned from self-play alone', async (rules, folder, limit) => {
  const mistakesOf = async (player) => 100 * (await accuracy(player, { rules, positions: 1500, workers: 1 })).all.rate;
  const path = `checkpoints/shipped/${folder}`;
  expect(loadModel(path).info).toMatchObject({ rules, network: { type: 'gnn' }, selfPlayOnly: true });
  const mistakes = await mistakesOf('zero:0');
  expect(mistakes).toBe(await mistakesOf(`net:0:${path}`));
  expect(mistakes).toBeLessThan(limit);
  expect(await mistakesOf(`net:0:${saveModel(untrainedModel(rules, 'gnn'), scratch())}`)).toBeGreaterThan(limit);
});
