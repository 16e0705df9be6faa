// Runs and sweeps that a release began go on today.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { readRunLog } from '../../src/store/run-log.ts';
import { runCli, scratch } from '../support/cli.ts';
import { V0_1, V0_2 } from '../support/releases.ts';

test('a 0.1.0 run resumes with the command that began it, and its log keeps its row', async () => {
  const cwd = V0_1.copyOf('run');
  const [first] = readRunLog(join(cwd, 'logs/smoke')).rows;
  const resumed = await runCli(['train', 'smoke', '--iterations', '2', '--set', 'selfPlay.games=20'], { cwd });
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 1') });
  expect(readRunLog(join(cwd, 'logs/smoke')).rows).toEqual([first, expect.objectContaining({ games: 40 })]);
  expect(loadModel(join(cwd, 'checkpoints/smoke/1'))).toEqual(loadModel(V0_1.path('export')));
});

// Each run was stopped after 1 iteration of 3. The checksums are of the weights that 0.2.0 then resumed it to.
const finalWeights = Object.entries(V0_2.json('final-weights.json'));
const checksumOf = (...parts) =>
  createHash('sha256')
    .update(readFileSync(join(...parts, 'weights.bin')))
    .digest('hex');

test.each(finalWeights)('a stopped 0.2.0 run of %s resumes to the same bits', async (name, checksum) => {
  const cwd = V0_2.copyOf('runs');
  const [first] = readRunLog(join(cwd, 'logs', name)).rows;
  const resumed = await runCli(['train', `${name}.yaml`, '--workers', '1'], { cwd });
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 1') });
  expect(checksumOf(cwd, 'checkpoints', name, '3')).toBe(checksum);
  expect(readRunLog(join(cwd, 'logs', name)).rows).toMatchObject([first, { games: 24 }, { games: 36 }]);
});

test.each(finalWeights)('a new run of %s reaches the bits that it did in 0.2.0', async (name, checksum) => {
  const cwd = scratch();
  const trained = await runCli(['train', V0_2.path('runs', `${name}.yaml`), '--workers', '1'], { cwd });
  expect(trained.code, trained.stderr).toBe(0);
  expect(checksumOf(cwd, 'checkpoints', name, '3')).toBe(checksum);
});

test.each([
  ['0.1.0', V0_1.path('run/logs/smoke')],
  ['0.2.0', V0_2.path('runs/logs/turns')],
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
