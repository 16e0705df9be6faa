import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { weightsUnder } from '../../src/model/model.ts';
import { splitWeights } from '../../src/model/network.ts';
import { firstCodes } from '../../src/model/networks/turns/features/counting.ts';
import { featuresOf } from '../../src/model/networks/turns/features/definitions.ts';
import { rowsByCode } from '../../src/model/networks/turns/features/vocabulary.ts';
import { loadModel, shippedModel } from '../../src/store/models.ts';
import { provenanceOf, readRunLog } from '../../src/store/run-log.ts';
import { writeEvents } from '../../src/store/tensorboard.ts';
import { planSweep } from '../../src/sweep/plan.ts';
import { planRun } from '../../src/train/run-config.ts';
import { train } from '../../src/train/train.ts';
import { ROOT, runCli, scratch, startProgram } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { needs } from '../support/needs.ts';
import { loggedIterations, tinyConfig, weightsOf } from '../support/training.ts';

const { network: _, ...SHAPELESS } = tinyConfig({ iterations: 1 });
const reference = scratch();
const [checkpoints, logs] = ['checkpoints', 'logs'].map((kind) => join(reference, kind, 'first'));
const CONFIG = tinyConfig({ iterations: 3, network: { depth: 2 }, replay: { capacity: 50_000 } });

beforeAll(() => train(CONFIG, { out: reference, name: 'first', workers: 1 }));

function copyOfReference() {
  const out = scratch();
  cpSync(reference, out, { recursive: true });
  return out;
}

test('a name alone resumes a run that has moved, even without its log', async () => {
  const [old, cwd] = [scratch(), join(scratch(), 'moved')];
  await train({ ...CONFIG, iterations: 2 }, { out: old, name: 'first', workers: 1 });
  renameSync(old, cwd);
  rmSync(join(cwd, 'logs'), { recursive: true });
  const resumed = await runCli(['train', '--name', 'first', '--iterations', '3', '--workers', '1'], { cwd });
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 2') });
  expect(weightsOf(cwd, 'first', 3)).toBe(weightsOf(reference, 'first', 3));
  expect(readRunLog(join(cwd, 'logs/first')).start).toEqual(readRunLog(logs).start);
});

test('run.json is a config, with the name of its run', () => {
  expect(loadConfig(join(logs, 'run.json'))).toMatchObject({ name: 'first', config: loadConfig(CONFIG).config });
});

test('a stored config runs no program unless it is given as the config', async () => {
  const out = copyOfReference();
  const file = join(out, 'logs/first/run.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"safe"', '"cmd:./agent"'));
  for (const source of [undefined, 'smoke'])
    await expect(planRun(source, [], { out, name: 'first' })).rejects.toThrow(/runs a program.*run\.json/);
  expect((await planRun(file, [], { out })).config.arena.baseline).toBe('cmd:./agent');
});

test('--from settles the shape that the config leaves open, and takes the shipped model of its rules', async () => {
  const shapeOf = async (config, from) => (await planRun(config, [], { out: scratch(), from })).config.network;
  const from = saveModel(untrainedModel('standard', 'resnet', { width: 64 }), scratch());
  expect(await shapeOf({}, from)).toMatchObject({ type: 'resnet', width: 64, depth: 2 });
  expect(await shapeOf({ network: { depth: 3 } }, from)).toMatchObject({ type: 'resnet', width: 64, depth: 3 });
  expect(await shapeOf({ rules: 'advanced' }, 'shipped')).toMatchObject(shippedModel('advanced').info.network);
});

test('a run can keep the buffer and the optimizer, records its start, and resumes after that has moved', async () => {
  const out = copyOfReference();
  const options = { out, from: join(out, 'checkpoints/first/latest'), keep: ['optimizer', 'buffer'], workers: 1 };
  const config = { ...SHAPELESS, replay: { capacity: 50_000 } };
  const heir = await train(config, options);
  const last = readRunLog(logs).rows[2];
  expect(heir.history[0].replay_size).toBeGreaterThan(last.replay_size);
  expect(provenanceOf(heir.checkpoints, 1).steps).toBeGreaterThan(provenanceOf(checkpoints, 3).steps);
  expect(readRunLog(heir.logs)).toMatchObject({
    from: '../../checkpoints/first/latest',
    start: {
      model: { name: 'first', iteration: 3, rules: 'standard' },
      kept: ['buffer', 'optimizer'],
      mistakes: { policy_early: last.policy_early, policy_late: last.policy_late },
    },
  });
  expect(loggedIterations(out, 'custom')).toEqual([1]);
  expect((await train(config, { ...options, from: join(checkpoints, '3') })).history).toEqual(heir.history);
  await expect(train(config, { ...options, keep: ['buffer'] })).rejects.toThrow(/--keep: was buffer,optimizer/);
});

test.each([
  [{}, { keep: ['buffer'] }, /--keep: "keep" needs "from"/],
  [{}, { from: checkpoints, keep: ['weights'] }, /--keep: "keep" must be a list of buffer, optimizer.*"weights"/],
  [{}, { from: 'shipped', keep: ['buffer'] }, /weights alone/],
  [{}, { from: join(checkpoints, '1'), keep: ['optimizer'] }, /weights alone.*latest/],
  [{ rules: 'advanced' }, { from: checkpoints, keep: ['buffer'] }, /standard rules.*only its weights/],
])('what cannot be kept is refused (%#)', async (changes, options, cause) => {
  await expect(train({ ...SHAPELESS, ...changes }, { out: scratch(), ...options })).rejects.toThrow(cause);
});

test('across rule sets, a combination of features keeps its embedding', () => {
  const model = untrainedModel('standard', 'turns');
  const embeddingOf = (rules, weights, combination) => {
    const index = featuresOf(rules).findIndex(({ name }) => name === 'safe piece');
    const row = rowsByCode(rules)[firstCodes(featuresOf(rules))[index] + combination];
    return [
      row,
      splitWeights(model.info.network, weights)
        .get('embedding')
        .slice(32 * row, 32 * row + 32),
    ];
  };
  const moved = weightsUnder('advanced', model);
  const withOwnRow = [...Array(400).keys()].filter((each) => embeddingOf('advanced', moved, each)[0] > 100);
  expect(withOwnRow.length).toBeGreaterThan(10);
  for (const each of withOwnRow)
    expect(embeddingOf('advanced', moved, each)[1]).toEqual(embeddingOf('standard', model.weights, each)[1]);
});

test.each(['gnn', 'turns'])('a run starts from a %s model of the other rules', async (type) => {
  const model = untrainedModel('standard', type, { depth: 1 });
  const from = saveModel(model, scratch());
  const heir = await train({ ...SHAPELESS, rules: 'advanced' }, { out: scratch(), from, workers: 1 });
  expect(loadModel(heir.checkpoints).info).toMatchObject({ rules: 'advanced', network: model.info.network });
});

test('a sweep starts its trials from a model, and notices when that changes', async () => {
  const cwd = copyOfReference();
  const write = (start) =>
    writeFileSync(
      join(cwd, 'more.json'),
      JSON.stringify({ set: SHAPELESS, seeds: 1, variants: { a: null }, ...start }),
    );
  write({ from: 'checkpoints/first/latest', keep: ['buffer'] });
  expect((await runCli(['sweep', 'more.json', '--workers', '1'], { cwd })).code).toBe(0);
  expect(readRunLog(join(cwd, 'sweeps/more/logs/a-seed1'))).toMatchObject({
    config: { network: CONFIG.network },
    start: { model: { name: 'first' }, kept: ['buffer'] },
  });
  const winner = join(cwd, 'sweeps/more/winner.yaml');
  expect(readFileSync(winner, 'utf8')).not.toContain(cwd);
  expect(loadConfig(winner).config).toMatchObject({ from: join(cwd, 'checkpoints/first/3'), keep: ['buffer'] });
  await train({ ...CONFIG, iterations: 4 }, { out: cwd, name: 'first', workers: 1 });
  write({ from: 'checkpoints/first/latest', keep: ['buffer'], seeds: 2 });
  expect((await runCli(['sweep', 'more.json'], { cwd })).stderr).toMatch(
    /a-seed2 failed: .*no longer holds the weights that a-seed1 began with \(first, iteration 3\)/,
  );
  write({ from: 'checkpoints/first/1' });
  expect((await runCli(['sweep', 'more.json'], { cwd })).stderr).toMatch(/was trained with --from=/);
  write({ from: 'nowhere' });
  await expect(planSweep(join(cwd, 'more.json'))).rejects.toThrow(/no checkpoint or export at .*nowhere/);
});

test('a log that cannot be written is a warning, and training goes on', async () => {
  const out = copyOfReference();
  mkdirSync(join(out, 'logs/first/metrics.csv.partial/in the way'), { recursive: true });
  const warnings = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
  const { history } = await train({ ...CONFIG, iterations: 4 }, { out, name: 'first', workers: 1, onEvent });
  expect([history.length, warnings[0]]).toEqual([4, expect.stringMatching(/metrics\.csv.*training goes on/)]);
});

const ROWS = [1, 200].map((iteration) => ({ iteration, seconds: iteration, games: 10, value_loss: 0.5 }));

test('an event file only ever grows, and another history gets one with a later name', async () => {
  const folder = scratch();
  cpSync(join(ROOT, 'test/fixtures/events-v2'), folder, { recursive: true });
  async function after(rows) {
    await setTimeout(2);
    writeEvents(folder, rows);
    const [name, ...others] = readdirSync(folder).filter((each) => readFileSync(join(folder, each)).length > 0);
    expect(others).toEqual([]);
    return { name, bytes: readFileSync(join(folder, name)) };
  }
  const [released] = readdirSync(folder);
  const [begun, grown] = [await after(ROWS.slice(0, 1)), await after(ROWS)];
  expect([grown.name, grown.bytes.subarray(0, begun.bytes.length)]).toEqual([begun.name, begun.bytes]);
  writeFileSync(join(folder, grown.name), grown.bytes.subarray(0, 70));
  expect(await after(ROWS)).toEqual(grown);
  const rolledBack = await after(ROWS.slice(0, 1));
  expect(readdirSync(folder).sort()).toEqual([released, grown.name, rolledBack.name]);
  for (const name of readdirSync(folder)) rmSync(join(folder, name));
  const names = [released, grown.name, rolledBack.name, (await after(ROWS)).name];
  expect([...new Set(names)].sort()).toEqual(names);
});

const python = process.env.QUARTO_PYTHON;
const READ_EVENTS = `
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
events = EventAccumulator(sys.argv[1]).Reload()
print(json.dumps({tag: [[each.step, each.value] for each in events.Scalars(tag)] for tag in events.Tags()['scalars']}))`;

test.runIf(needs('QUARTO_PYTHON, a Python with TensorBoard', python))('TensorBoard reads a run', async () => {
  const read = await startProgram([python, '-c', READ_EVENTS, logs], { input: '' }).done;
  expect(read.code, read.stderr).toBe(0);
  const { rows, start } = readRunLog(logs);
  const points = (column) => rows.map((row) => [row.iteration, Math.fround(row[column])]);
  const fromStart = (column) => [[0, Math.fround(start.mistakes[column])], ...points(column)];
  expect(JSON.parse(read.stdout)).toMatchObject({
    'loss/value_loss': points('value_loss'),
    'arena/arena_score': fromStart('arena_score'),
    'mistakes/policy_late': fromStart('policy_late'),
  });
});
