import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCsv } from '../../src/node/csv.ts';
import { formatVerdict, verdictOf } from '../../src/report/verdict.ts';
import { writeReport } from '../../src/report/write-report.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';
import { tinyConfig } from '../support/training.ts';

const evenly = (percent, prefix = '') =>
  Object.fromEntries(['early', 'middle', 'late'].map((phase) => [prefix + phase, percent]));

/** The first of the mistakes are those before training, or `undefined` in a log that lacks them. */
function verdictFor(
  [before, ...mistakes],
  { from = null, search = [20, 10], simulations = ['200'], samples = ['150'], last = {} } = {},
) {
  const rates = (policy, searched) => ({ ...evenly(policy, 'policy_'), ...evenly(searched, 'search_') });
  const start = before && { mistakes: rates(before, search[0]) };
  const rows = mistakes.map((percent, at) => ({
    iteration: at + 1,
    seconds: 60 * (at + 1),
    ...rates(percent, search[1]),
    ...last,
  }));
  const arenaSettings = Object.fromEntries(
    rows.map((_, at) => [
      at + 1,
      { simulations: simulations[at] ?? simulations[0], searchPositions: samples[at] ?? samples[0] },
    ]),
  );
  const run = { config: { training: { finalLearningRate: 1e-4 } }, from, start, rows, arenaSettings };
  return formatVerdict(verdictOf(run, () => 53));
}

test.each([
  [[49], {}, /^No verdict yet/],
  [[49, 40, 30], {}, /^Learned: .*30\.0% ±2\.4.*better than its 49\.0%.*better than the control.*20\.0% ±7\.2\)\.$/],
  [[49, 31, 30], { last: { recent_gain: 1, recent_gain_margin: 2 } }, /untrained \([^)]*\)\.$/],
  [
    [49, 31, 30],
    { last: { recent_gain: 0.6, recent_gain_margin: 0.4 } },
    /have fallen by 0\.6 ±0\.4 points since iteration 1\.$/,
  ],
  [[49, 31, 30], { last: { recent_gain: -0.6, recent_gain_margin: 0.4 } }, /have risen by 0\.6 ±0\.4 points/],
  [
    [49, 31, 30],
    { last: { recent_gain: 0.1, recent_gain_margin: 0.5 } },
    /levelled off, with under 0\.9 points gained/,
  ],
  [[49, 45, 20, 30], { last: { best_iteration: 2 } }, /fallen back from 20\.0% ±2\.1 at iteration 2/],
  [[49, 45, 30], { search: [10, 25], samples: ['6', '1500'] }, /^Learned: .*within noise of the control/],
  [[49, 45, 30], { search: [10, 25], samples: ['1500'] }, /^Learned, but its search has got worse/],
  [[49, 30], { search: [20, 18] }, /^Learned: .*within noise of the control/],
  [[49, 30], { search: [20, 35] }, /^Learned, but its search has got worse/],
  [[49, 45, 30], { search: [20, 35], simulations: ['200', '5'] }, /^Learned: .*not measured alike/],
  [[48.9, 48.2, 48.2], {}, /^Has not learned: .*better than chance/],
  // Position by position, a gain may be clear though the rates are close, or open though they are apart.
  [[30, 29, 28], { from: 'model', last: { total_gain: 2, total_gain_margin: 1.2 } }, /^Learned: .*gain of 2\.0 ±1\.2/],
  [[50, 48, 46], { last: { total_gain: 4, total_gain_margin: 7 } }, /^Too early to tell/],
  [[50, 50, 50], { last: { total_gain: 0, total_gain_margin: 2.5 } }, /^Has not learned/],
  [[48.9, 48.2], {}, /^Too early to tell/],
  [[54, 53, 52], {}, /^Has not learned: .*within noise of chance/],
  [[60, 52], {}, /^Has improved only as far as chance/],
  [[70, 60], {}, /^Has not learned, and is worse than chance/],
  [[48, 53], {}, /^Has got worse/],
  [[20, 45, 35, 36], { from: 'model' }, /^Has got worse: .*at its start/],
  [[30, 30, 29], { from: 'model' }, /^Has learned nothing new/],
  [[undefined, 45, 30], {}, /^Learned: .*45\.0% ±2\.5 at iteration 1/],
  [[undefined, 30, 29], {}, /^Has learned nothing new/],
  [[undefined, 30], {}, /^Too early to tell/],
])('the mistakes %j with %j get their verdict', (mistakes, options, verdict) => {
  expect(verdictFor(mistakes, options)).toMatch(verdict);
});

test('a run has a report from its start, is told its verdict, marks a new opponent, and gets its ratings', async () => {
  const cwd = scratch();
  const logs = join(cwd, 'logs/tiny');
  const run = (...args) => runCli([...args, '--workers', '1'], { cwd });
  writeFileSync(join(cwd, 'tiny.json'), JSON.stringify(tinyConfig()));

  const endless = startCli(['train', 'tiny.json', '--set', 'selfPlay.games=100000', '--workers', '1'], { cwd });
  await endless.seen(/Report: /);
  const reportWasThere = existsSync(join(logs, 'report.html'));
  endless.child.kill('SIGKILL');
  await endless.done;
  expect(reportWasThere).toBe(true);
  expect(writeReport([logs], join(cwd, 'early.html')).runs[0].verdict.headline).toBe('No verdict yet');

  const { stderr } = await run('train', 'tiny.json');
  expect(stderr).toContain(formatVerdict(writeReport([logs], join(cwd, 'late.html')).runs[0].verdict));
  expect(readdirSync(join(cwd, 'logs'))).toEqual(['tiny']);
  expect(readCsv(join(logs, 'metrics.csv'))[0]).not.toHaveProperty('arena_baseline');

  await run('train', 'tiny.json', '--iterations', '3', '--set', 'arena.baseline=beginner');
  expect(readCsv(join(logs, 'metrics.csv')).map((row) => row.arena_baseline)).toEqual(['safe', 'safe', 'beginner']);

  const { stdout } = await run('tournament', 'checkpoints/tiny', 'safe', '--games', '4', '--simulations', '0');
  expect(stdout).toMatch(/Elo over the run checkpoints\/tiny\nIteration +Elo +95% interval\n1 .*\n2 .*\n3 .*\n$/);
  expect(
    readCsv(join(logs, 'ratings.csv'))
      .map((row) => row.iteration)
      .sort(),
  ).toEqual(['', '1', '2', '3']);
  expect(readFileSync(join(logs, 'report.html'), 'utf8')).toContain('"anchor":"the mean of all entries"');
});
