import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { rowsOf } from '../../src/model/sample-rows.ts';
import { readDataset } from '../../src/store/dataset.ts';
import { playJob } from '../../src/train/self-play.ts';
import { SelfPlayJobs } from '../../src/train/self-play-jobs.ts';
import { CLI, ROOT, runCli, scratch, startProgram } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { needs } from '../support/needs.ts';
import { PYTHON } from '../support/numpy.ts';

const hasOnnx = needs('Python with numpy and onnx', spawnSync(PYTHON, ['-c', 'import numpy, onnx']).status === 0);

test.each(['gnn', 'relational'])(
  'dataset --self-play writes the positions of a %s run, for any workers',
  async (type) => {
    const [cwd, model] = [scratch(), untrainedModel('standard', type, { depth: 1 })];
    saveModel(model, join(cwd, 'model'));
    for (const workers of ['1', '2']) {
      const flags = ['--games', '20', '--seed', '7', '--workers', workers, '--out', `${workers}.npz`];
      expect(await runCli(['dataset', '--self-play', 'net:6:model', ...flags], { cwd })).toMatchObject({ code: 0 });
    }
    const [one, two] = await Promise.all([1, 2].map((name) => readDataset(join(cwd, `${name}.npz`), 'standard')));
    expect(one).toEqual(two);
    const { config } = loadConfig({ network: { type }, seed: 7, search: { simulations: 6, evaluations: 0 } });
    const { samples } = await playJob(
      new SelfPlayJobs(config, 1, snapshotOf(model)).inputFor({ firstGame: 0, games: 20 }),
    );
    expect(rowsOf(one).state).toEqual(rowsOf(samples).state);
  },
);

test.each([
  [['--self-play', 'minimax:2'], /does not search/],
  [['--self-play', 'net:0'], /does not search/],
  [['--self-play', 'net:9', '--solved', '5'], /takes the place of/],
  [['--solved', '5', '--games', '5'], /self-play/],
])('dataset %j is refused', async (flags, cause) => {
  const result = await runCli(['dataset', ...flags, '--out', 'x.npz'], { cwd: scratch() });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
});

test.runIf(hasOnnx)('the loop through Python plays, fits and plays again', async () => {
  const env = { QUARTO_ZERO: CLI.map((word) => JSON.stringify(word)).join(' ') };
  const script = join(ROOT, 'examples/python_loop.py');
  const { code, stdout, stderr } = await startProgram([PYTHON, script, '2', '8'], { cwd: scratch(), env, input: '' })
    .done;
  expect(code, stderr).toBe(0);
  const [, first, last] = /round 1: value loss ([\d.]+) .*round 2: value loss [\d.]+ to ([\d.]+)/s.exec(stdout);
  expect(Number(last)).toBeLessThan(Number(first));
});
