import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { readCsv } from '../../src/node/csv.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';

const SHARED = `
seeds: 1
iterations: 1
set:
  search.simulations: 4
  selfPlay.games: 10
  training: { batchSize: 32, reuse: 1 }
  arena: { baseline: random, games: 2, simulations: 0, searchPositions: 0, policyPositions: 150, closingGames: 2 }
variants:
`;
const SHALLOW = '  shallow: { set: { network.depth: 1 } }\n';
const BROKEN = '  broken: { set: { arena.baseline: "cmd:false" } }\n';
const DEEP = '  deep: { set: { network.depth: 2 } }\n';
const COMMAND = ['sweep', 'depths.yaml', '--workers', '1'];

function folderWith(variants, cwd = scratch()) {
  writeFileSync(join(cwd, 'depths.yaml'), SHARED + variants);
  return cwd;
}

test('a sweep resumes after a kill, survives a failed trial, and writes all its results', async () => {
  const cwd = folderWith(SHALLOW + BROKEN + DEEP);
  const out = join(cwd, 'sweeps/depths');
  const killed = startCli(COMMAND, { cwd });
  await killed.seen(/trial 1 of 3, shallow-seed1: /);
  killed.child.kill('SIGKILL');
  await killed.done;
  const firstLog = readFileSync(join(out, 'logs/shallow-seed1/metrics.csv'), 'utf8');

  const resumed = startCli(COMMAND, { cwd });
  await resumed.seen(/1 finished before/);
  resumed.child.kill('SIGSTOP');
  const second = await runCli(COMMAND, { cwd });
  resumed.child.kill('SIGCONT');
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('another sweep is already running') });
  const { code, stdout, stderr } = await resumed.done;
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/broken-seed1 failed: .*cmd:false/);
  expect(stdout).toContain('1 of 3 trials failed');
  expect(stdout).toContain(readFileSync(join(out, 'ranking.txt'), 'utf8'));
  expect(readFileSync(join(out, 'logs/shallow-seed1/metrics.csv'), 'utf8')).toBe(firstLog);

  const trials = readCsv(join(out, 'trials.csv'));
  const [logged] = readCsv(join(out, 'logs/deep-seed1/metrics.csv'));
  expect(trials).toMatchObject([
    { variant: 'shallow', status: 'finished', 'config.network.depth': '1' },
    { variant: 'broken', status: 'failed', mistakes: '', error: expect.stringContaining('cmd:false') },
    { variant: 'deep', status: 'finished', games: '10', mistakes_late: logged.policy_late },
  ]);
  const ranked = readCsv(join(out, 'results.csv'));
  expect(ranked.map((row) => row.rank)).toEqual(['1', '2', '']);
  expect(Number(ranked[0].mistakes)).toBeLessThanOrEqual(Number(ranked[1].mistakes));
  const winningRun = JSON.parse(readFileSync(join(out, 'logs', `${ranked[0].variant}-seed1`, 'run.json'), 'utf8'));
  expect(loadConfig(join(out, 'winner.yaml')).config).toEqual(winningRun.config);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toMatch(/shallow-seed1.*deep-seed1/s);

  folderWith(SHALLOW + DEEP.replace('2', '3'), cwd);
  const changed = await runCli(COMMAND, { cwd });
  expect(changed).toMatchObject({ code: 2, stderr: expect.stringContaining('network.depth=2, which is now 3') });
  expect(readCsv(join(out, 'trials.csv'))).toEqual(trials);
});

test('a sweep in which every trial fails has no winner, and fails', async () => {
  const cwd = folderWith(BROKEN);
  const { code, stderr } = await runCli([...COMMAND, '--out', 'my results'], { cwd });
  expect(stderr).toContain('every trial failed');
  expect(code).toBe(1);
  expect(existsSync(join(cwd, 'my results/trials.csv'))).toBe(true);
  expect(existsSync(join(cwd, 'my results/winner.yaml'))).toBe(false);
});

test('a fault in the last variant stops the sweep before its first trial', async () => {
  const cwd = folderWith(SHALLOW + DEEP.replace('depth', 'dpeth'));
  const { code, stderr } = await runCli(COMMAND, { cwd });
  expect(stderr).toContain('depths.yaml:11: unknown key "network.dpeth". Did you mean "network.depth"?');
  expect(code).toBe(2);
  expect(existsSync(join(cwd, 'sweeps'))).toBe(false);
});

test('an empty run.json is written again from its checkpoint, and a trial without checkpoints is trained again', async () => {
  const cwd = folderWith(SHALLOW);
  const log = join(cwd, 'sweeps/depths/logs/shallow-seed1/run.json');
  const first = await runCli(COMMAND, { cwd });
  const written = readFileSync(log, 'utf8');
  writeFileSync(log, '');
  expect(await runCli(COMMAND, { cwd })).toMatchObject({ code: 0, stdout: first.stdout });
  expect(readFileSync(log, 'utf8')).toBe(written);

  const checkpoints = join(cwd, 'sweeps/depths/checkpoints/shallow-seed1');
  rmSync(checkpoints, { recursive: true });
  expect(await runCli(COMMAND, { cwd })).toMatchObject({ code: 0, stderr: expect.stringContaining('1 to train') });
  expect(existsSync(join(checkpoints, '1/weights.bin'))).toBe(true);
});
