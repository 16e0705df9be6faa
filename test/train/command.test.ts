import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { readCsv } from '../../src/node/csv.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';
import { loggedIterations, tinyConfig, weightsOf } from '../support/training.ts';

const reference = scratch();
const config = join(reference, 'tiny.json');
const command = (out, iterations, workers = 1) => [
  'train',
  config,
  '--out',
  out,
  '--iterations',
  `${iterations}`,
  '--workers',
  `${workers}`,
];

beforeAll(async () => {
  writeFileSync(config, JSON.stringify(tinyConfig()));
  expect((await runCli(command(reference, 8))).code).toBe(0);
});

test('smoke trains from any folder, lowers its loss, and says so in plain text', async () => {
  const cwd = scratch();
  const { code, stdout, stderr } = await runCli(['train', 'smoke'], { cwd });
  expect(code).toBe(0);
  expect(stderr).toMatch(/Back end wasm, device CPU/);
  expect(stderr).toMatch(/iteration 2 \| [\d.]+ games\/s \| loss: policy \d.*arena \d.* left/);
  expect([...(stdout + stderr)].filter((letter) => letter < ' ' && letter !== '\n')).toEqual([]);
  expect(stdout).toContain(join('logs', 'smoke', 'report.html'));
  expect(readFileSync(join(cwd, 'logs/smoke/report.html'), 'utf8')).toContain('smoke');
  const rows = readCsv(join(cwd, 'logs/smoke/metrics.csv'));
  expect(Number(rows.at(-1).value_loss)).toBeLessThan(Number(rows[0].value_loss));
});

test('4 iterations equal 2, a resume in a fresh process with other workers, and 2 more', async () => {
  const out = scratch();
  await runCli(command(out, 2, 2));
  expect((await runCli([...command(out, 4, 3), '--resume'])).stderr).toContain('Resuming after iteration 2');
  expect(weightsOf(out, 'tiny', 4)).toBe(weightsOf(reference, 'tiny', 4));
  expect(loggedIterations(out, 'tiny')).toEqual([1, 2, 3, 4]);
});

test('killed at any moment, a run resumes to the same weights', async () => {
  const out = scratch();
  for (const [moment, delay, signals] of [
    [/Back end/, 0, ['SIGKILL']],
    [/iteration \d/, 0, ['SIGINT', 'SIGINT']],
    [/iteration \d/, 35, ['SIGKILL']],
    [/iteration \d/, 70, ['SIGTERM']],
  ]) {
    const trainer = startCli(command(out, 1000));
    await trainer.seen(moment);
    await setTimeout(delay);
    for (const signal of signals) trainer.child.kill(signal);
    expect((await trainer.done).code).not.toBe(0);
  }
  expect((await runCli(command(out, 8))).stderr).not.toMatch(/damaged/);
  expect(weightsOf(out, 'tiny', 8)).toBe(weightsOf(reference, 'tiny', 8));
  const logged = loggedIterations(out, 'tiny');
  expect(logged).toEqual(logged.map((_, index) => index + 1));
});

test('a second trainer on the same run is refused, and Ctrl-C says how to go on', async () => {
  const out = scratch();
  const first = startCli(command(out, 1000));
  await first.seen(/Back end/);
  const second = await runCli(command(out, 1000));
  first.child.kill('SIGINT');
  expect(second).toMatchObject({ code: 2, stderr: expect.stringMatching(/another trainer is already running/) });
  expect(await first.done).toMatchObject({ code: 130, stderr: expect.stringMatching(/same command resumes/) });
});

test("--minutes replaces the config's stopping point, and counts the whole run", async () => {
  const out = scratch();
  for (const _ of [1, 2]) await runCli(['train', config, '--out', out, '--minutes', '0.0001', '--workers', '1']);
  expect(loggedIterations(out, 'tiny')).toEqual([1]);
});

test.each([
  [['nothing'], /no config "nothing".*default/],
  [['smoke', '--set', 'search.simulatons=5'], /Did you mean "search.simulations"/],
  [['smoke', '--set', 'arena.baseline=minmax:4'], /arena.baseline: unknown player/],
  [['smoke', '--workers', '0'], /--workers must be a whole number/],
  [['smoke', '--name', '../up'], /plain folder name/],
  [['smoke', '--from', 'nowhere'], /--from: no checkpoint/],
  [['smoke', '--backend', 'cuda'], /--backend must be one of/],
  [['redis://:secret@host'], /no config "redis:\/\/\*\*\*@host"/],
  [['smoke', '--iteratons', '2'], /Unknown argument/],
])('train %j exits with 2 before any work', async (args, cause) => {
  const cwd = scratch();
  const { code, stderr } = await runCli(['train', ...args], { cwd });
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.skipIf(existsSync('/dev/nvidiactl'))('--backend gpu without a GPU fails and says what is missing', async () => {
  const { code, stderr } = await runCli([...command(scratch(), 1), '--backend', 'gpu']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/does not load|no usable GPU/);
});
