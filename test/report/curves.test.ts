import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { train } from '../../src/index.ts';
import { panelsOf } from '../../src/report/page/panels.ts';
import { configTable } from '../../src/report/page/tables.ts';
import { writeReport } from '../../src/report/write-report.ts';
import { scratch } from '../support/cli.ts';

const out = scratch();
const arena = { games: 2, simulations: 0, searchPositions: 0, policyPositions: 30, closingGames: 0 };
const SMALL = { iterations: 2, selfPlay: { games: 10 }, arena };
const reportOf = (...names) =>
  writeReport(
    names.map((name) => join(out, 'logs', name)),
    join(out, 'report.html'),
  );

beforeAll(async () => {
  for (const type of ['turns', 'resnet']) await train({ ...SMALL, network: { type } }, { out, name: type, workers: 1 });
});

test.each(['turns', 'resnet'])('the new curves of %s are plotted, and its mistakes from before training', (name) => {
  const data = reportOf(name);
  const { policy, learning } = panelsOf(data, [{ name, runs: data.runs }], 'iteration');
  expect(policy[0].curves[0].points.map(({ x }) => x)).toEqual([0, 1, 2]);
  for (const title of [/new samples/, /entropy/, /Gradient norm/])
    expect(learning.find((panel) => title.test(panel.title)).curves[0].points).toHaveLength(2);
  const [first] = data.runs[0].rows;
  // An untrained network gives each outcome about a third, and no policy is wider than 16 actions.
  expect(first.held_out_loss).toBeCloseTo(Math.log(3), 0);
  expect(first.policy_entropy).toBeGreaterThan(0.3);
  expect(first.policy_entropy).toBeLessThan(Math.log(16));
});

test("a level line is the control of the run's own method", () => {
  const controls = (...names) =>
    reportOf(...names)
      .baselines.slice(2)
      .map(({ name }) => name);
  expect([controls('turns'), controls('resnet')]).toEqual([['mcts:200'], ['mcts:200,method=puct']]);
});

test('runs of two methods differ in that, and not in its defaults', () => {
  const [, ...rows] = configTable(reportOf('turns', 'resnet').runs, 'differences');
  expect(rows).toEqual([
    ['(method)', 'turns', 'puct'],
    ['network.type', 'turns', 'resnet'],
  ]);
});
