import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENCODING } from '../../src/env/encoding.ts';
import { formatPosition } from '../../src/env/notation.ts';
import { encodeModel } from '../../src/model/formats/model-file.ts';
import { writeCheckpoint } from '../../src/store/checkpoint-files.ts';
import { exportModel } from '../../src/store/export.ts';
import { loadModel, shippedModel } from '../../src/store/models.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';

async function succeed(args, options) {
  const { code, stdout, stderr } = await runCli(args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

test('an export plays exactly as its checkpoint did, when moved and with the run gone', async () => {
  const [cwd, elsewhere] = [scratch(), join(scratch(), 'moved')];
  const input = Array.from(
    { length: 24 },
    (_, index) => `${formatPosition(safePosition('standard', index, index))}\n`,
  ).join('');
  const movesOf = (path) => succeed(['move', `net:30:${path}`, '--seed', '1'], { cwd, input });
  await succeed(['train', 'smoke', '--iterations', '1'], { cwd });
  const expected = await movesOf('checkpoints/smoke');
  await succeed(['export', 'checkpoints/smoke', '--out', 'export'], { cwd });
  renameSync(join(cwd, 'export'), elsewhere);
  rmSync(join(cwd, 'checkpoints'), { recursive: true });
  expect(readdirSync(elsewhere)).toEqual(['model.json', 'weights.bin']);
  expect(await movesOf(elsewhere)).toBe(expected);
});

test('without a path, --rules chooses the shipped model', async () => {
  const folder = scratch();
  await succeed(['export', '--out', folder, '--rules', 'advanced']);
  expect(loadModel(folder)).toEqual(shippedModel('advanced'));
});

test.each([
  ['tfjs', 'model.json'],
  ['web', 'model.json'],
  ['onnx', 'model.onnx'],
])('a %s export says which rules, encoding and run it comes from', async (format, file) => {
  const [folder, model] = [scratch(), untrainedModel('advanced')];
  await exportModel({ ...model, info: { ...model.info, run: { ...model.info.run, name: 'my-run' } } }, folder, {
    format,
  });
  for (const fact of ['advanced', ENCODING, 'my-run'])
    expect(readFileSync(join(folder, file), 'latin1')).toContain(fact);
});

test('a web export is a model too', async () => {
  const [folder, model] = [scratch(), untrainedModel()];
  await exportModel(model, folder, { format: 'web' });
  expect(loadModel(folder)).toEqual(model);
});

test('other files are overwritten only with --force, and a refusal writes nothing', async () => {
  const folder = scratch();
  const args = ['export', '--out', folder, '--format', 'web'];
  for (const name of ['index.html', 'notes.txt']) writeFileSync(join(folder, name), 'mine');
  expect(await runCli(args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/overwrite .*index.html.*--force/),
  });
  expect(readdirSync(folder)).toEqual(['index.html', 'notes.txt']);
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toBe('mine');
  await succeed([...args, '--force']);
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
  // The same export again changes nothing, so it needs no flag.
  expect(await succeed(args)).toContain(join(folder, 'index.html'));
});

test("a site's model is replaced together with its page, or not at all", async () => {
  const [folder, model] = [scratch(), untrainedModel()];
  await exportModel(model, folder, { format: 'web' });
  const other = untrainedModel('advanced');
  await expect(exportModel(other, folder)).rejects.toThrow('--force');
  expect(loadModel(folder)).toEqual(model);
  await exportModel(other, folder, { force: true });
  expect(loadModel(folder)).toEqual(other);
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toContain('"rules":"advanced"');
});

test('a place that cannot take the export is named', async () => {
  const [folder, model] = [scratch(), untrainedModel()];
  writeFileSync(join(folder, 'file'), '');
  mkdirSync(join(folder, 'weights.bin'));
  await expect(exportModel(model, join(folder, 'file'))).rejects.toThrow(/cannot export to .*file: /);
  await expect(exportModel(model, folder, { force: true })).rejects.toThrow('weights.bin is a folder');
  expect(existsSync(join(folder, 'model.json'))).toBe(false);
});

test.each([
  [['resnet', '--rules', 'advanced'], 'trained for the standard rules'],
  [['--format', 'pdf'], 'unknown format "pdf"'],
  [['missing'], 'missing'],
  [['zero:200'], `Did you mean ${join(ROOT, 'checkpoints/shipped/zero')}?`],
])('export %j is refused before anything is written', async (args, cause) => {
  const cwd = scratch();
  saveModel(untrainedModel('standard', 'resnet'), join(cwd, 'resnet'));
  const result = await runCli(['export', ...args, '--out', 'out'], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});

test.each([
  ['tfjs', /For play, use --format bot or web/],
  ['web', /It suits play.*for TF\.js, use --format tfjs/],
])('a %s export says what suits play', async (format, advice) => {
  const [model, folder] = [saveModel(untrainedModel('standard', 'pair'), scratch()), scratch()];
  expect((await runCli(['export', model, '--format', format, '--out', folder])).stderr).toMatch(advice);
  if (format === 'web')
    expect(readFileSync(join(folder, 'model.json'), 'utf8')).toMatch(/^.*\s*"about": .*loadGraphModel/);
});

test('an export cannot take the place of a run or of its checkpoint, and one that did no longer hides the run', async () => {
  const [cwd, model] = [scratch(), shippedModel()];
  const [run, logs] = ['checkpoints', 'logs'].map((kind) => join(cwd, kind, 'run'));
  const own = untrainedModel();
  writeCheckpoint(join(run, '1'), { iteration: 1, best: 1 }, encodeModel(own));
  for (const folder of [
    run,
    logs,
    join(logs, 'best'),
    ...['1', '2', 'Latest', 'best/site'].map((name) => join(run, name)),
  ])
    await expect(exportModel(model, folder, { force: true })).rejects.toThrow('names a run or its checkpoint');
  expect((await runCli(['export', 'run', '--out', 'run'], { cwd })).stderr).toContain('no longer mean the run');
  saveModel(model, run);
  expect(loadModel(run).info).toEqual(own.info);
});
