// Runs and sweeps that a release began go on today.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { loadModel } from '../../src/index.ts';
import { readCsv } from '../../src/node/csv.ts';
import { readRunLog } from '../../src/store/run-log.ts';
import { runCli, scratch } from '../support/cli.ts';
import { V0_1, V0_2, V0_3 } from '../support/releases.ts';

// Its next iteration would take a minute. test/train/runs.test.ts trains on from a smaller checkpoint of that release.
test('a 0.1.0 run opens with the command that began it, and keeps its settings and its row', async () => {
  const cwd = V0_1.copyOf('run');
  const { rows, config } = readRunLog(join(cwd, 'logs/smoke'));
  const resumed = await runCli(['train', 'smoke', '--iterations', '1', '--set', 'selfPlay.games=20'], { cwd });
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 1') });
  expect(readRunLog(join(cwd, 'logs/smoke'))).toMatchObject({ rows, config: { ...config, iterations: 1 } });
  expect(loadModel(join(cwd, 'checkpoints/smoke/1'))).toEqual(loadModel(V0_1.path('export')));
});

// Each run was stopped after 1 iteration of 3. Their configs leave the network, or most keys, to the defaults of their day.
const STOPPED = [
  ...['turns', 'pair', 'own'].map((name) => ({ ...V0_2, name })),
  ...['turns', 'zero', 'own'].map((name) => ({ ...V0_3, name })),
];

test.each(STOPPED)('a stopped $version run of $name resumes with its own settings', async ({ copyOf, name }) => {
  const cwd = copyOf('runs');
  const { rows, config } = readRunLog(join(cwd, 'logs', name));
  const resumed = await runCli(
    ['train', `${name}.yaml`, '--iterations', '2', '--workers', '1', '--set', 'arena.policyPositions=30'],
    { cwd },
  );
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 1') });
  expect(readRunLog(join(cwd, 'logs', name))).toMatchObject({
    rows: [rows[0], { games: 24 }],
    config: { ...config, iterations: 2, arena: { ...config.arena, policyPositions: 30, closingGames: 0 } },
  });
});

test('a stopped 0.3.0 sweep keeps its finished trial, and trains the other', async () => {
  const cwd = V0_3.copyOf('sweep');
  const again = await runCli(['sweep', 'rates.yaml', '--out', 'results', '--workers', '1'], { cwd });
  expect(again).toMatchObject({ code: 0, stderr: expect.stringContaining('1 to train, 1 finished before') });
  const [was, now] = [V0_3.path('sweep'), cwd].map((folder) => readCsv(join(folder, 'results/trials.csv')));
  expect(now).toMatchObject([was[0], { status: 'finished' }]);
  expect(loadConfig(V0_3.path('sweep/results/winner.yaml')).config.network.type).toBe('relational');
});

test.each([
  ['0.1.0', V0_1.path('run/logs/smoke')],
  ['0.2.0', V0_2.path('runs/logs/turns')],
  ['0.3.0', V0_3.path('runs/logs/zero')],
])('a %s log makes a report', async (_version, logs) => {
  const out = join(scratch(), 'report.html');
  expect((await runCli(['report', logs, '--out', out])).code).toBe(0);
  expect(readFileSync(out, 'utf8')).toContain(`"value_loss":${readRunLog(logs).rows[0].value_loss}`);
});

test('a 0.1.0 sweep is found finished, with the same results', async () => {
  const cwd = V0_1.copyOf('sweep');
  // The fixture leaves out its trials' checkpoints, so another of that release and iteration stands in.
  for (const run of readdirSync(join(cwd, 'results/logs'))) {
    cpSync(V0_1.path('run/checkpoints/smoke'), join(cwd, 'results/checkpoints', run), { recursive: true });
  }
  const again = await runCli(['sweep', 'widths.yaml', '--out', 'results'], { cwd });
  expect(again).toMatchObject({ code: 0, stderr: expect.stringContaining('0 to train, 4 finished before') });
  for (const name of ['results.csv', 'trials.csv']) {
    expect(readFileSync(join(cwd, 'results', name), 'utf8')).toBe(V0_1.read('sweep/results', name));
  }
});
