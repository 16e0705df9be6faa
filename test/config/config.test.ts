import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learningDifferences } from '../../src/config/differences.ts';
import { methodDefaults, shippedConfigs } from '../../src/config/files.ts';
import { parseOverride } from '../../src/config/keys.ts';
import { loadConfig, resolveConfig, valuesOf } from '../../src/config/load.ts';
import { METHODS } from '../../src/methods/index.ts';
import { planRun } from '../../src/train/run-config.ts';
import { ROOT, scratch } from '../support/cli.ts';

function file(contents, name = 'my-run.yaml') {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  return path;
}

test.each(shippedConfigs())('the shipped config %s is valid', (name) => {
  expect(loadConfig(name).name).toBe(name);
});

test.each([
  ['strong', 'standard'],
  ['advanced', 'advanced'],
])('%s is the config that made the shipped %s model', (name, rules) => {
  const made = loadConfig(join(ROOT, 'checkpoints/shipped', rules, 'run.json')).config;
  expect(learningDifferences(made, loadConfig(name).config)).toEqual([]);
});

test('default and smoke use the same network, on wasm', () => {
  const [full, smoke] = ['default', 'smoke'].map((name) => loadConfig(name).config);
  expect([smoke.network, smoke.backend, full.backend]).toEqual([full.network, 'wasm', 'wasm']);
});

test.each([
  ['rules: advanced\nsearch:\n  simulations: 7\n', 'a.yaml'],
  ['\uFEFFrules: Advanced\r\n\r\nsearch:\r\n  simulations: 7\r\nreplay:\r\n', 'a.YML'],
  [Buffer.from('\uFEFFrules: advanced\nsearch: {simulations: 7}', 'utf16le'), 'a.yaml'],
  ['rules: advanced\nsearch.simulations: 7\n', 'a.yaml'],
  ['```yaml\r\nrules:\u00a0advanced\r\nsearch:\r\n\u00a0\u00a0simulations: 7\r\n```\r\n', 'a.yaml'],
  ['search:\nsearch.simulations: 7\nrules: advanced', 'a.yaml'],
  ['{\n\t"rules": "advanced",\n\t"search": { "simulations": 7 }\n}', 'a.json'],
])('a config reads the same however it was saved (%#)', (contents, name) => {
  expect(loadConfig(file(contents, name))).toMatchObject({
    name: 'a',
    config: loadConfig({ rules: 'advanced', search: { simulations: 7 } }).config,
  });
});

test.each([
  [
    'seed: 1\nsearch:\n  simulatons: 5',
    /my-run.yaml:3: unknown key "search.simulatons". Did you mean "search.simulations"\?/,
  ],
  ['batchSize: 5', /my-run.yaml:1: unknown key "batchSize". Did you mean "training.batchSize"\?/],
  [
    'replay:\n  capacity: 1e12',
    /my-run.yaml:2: "replay.capacity" must be a whole number from 1 to \d+, not 1000000000000/,
  ],
  ['network:\n  width: 48', /"network.width" must be a multiple of 32, not 48/],
  ['network:\n  type: mlp', /"network.type" must be one of gnn, turns, relational, pair/],
  ['training:\n  learningRate: .nan', /"training.learningRate" must be a number/],
  ['training:\n  learningRate: "0.001"', /not "0.001"; leave out the quotation marks/],
  ['search: 5', /"search" must be a section/],
  ['seed: 1\nseed: 2', /my-run.yaml:2: .*unique/],
  ['- 1', /a config must be a set of keys/],
  ['selfPlay:\n  minOpening: 28', /minOpening" must not be above/],
])('%j is refused with its place and cause', (contents, message) => {
  expect(() => loadConfig(file(contents))).toThrow(message);
});

test('an empty config is the default one, but an empty run.json is refused', () => {
  expect(loadConfig(file('')).config).toEqual(loadConfig('default').config);
  expect(() => loadConfig(file('', 'run.json'))).toThrow(/run\.json is empty/);
});

test("a baseline does not spell the user's home folder", () => {
  const stored = (baseline) => loadConfig({ arena: { baseline } }).config.arena.baseline;
  const home = homedir();
  expect(stored(`net:20:${home}/runs/old`)).toBe('net:20:~/runs/old');
  expect(stored(`cmd:${home}/bin/python ${home}/agent.py /opt${home}/x`)).toBe(
    `cmd:~/bin/python ~/agent.py /opt${home}/x`,
  );
});

test('--set wins over the file, keeps text as text, and is checked like it', () => {
  const set = (...assignments) => loadConfig('smoke', assignments.map(parseOverride)).config;
  const config = set('search.proofs=false', 'training.learningRate=1e-3', 'arena.baseline=cmd:run # a=b');
  expect([config.search.proofs, config.training.learningRate, config.arena.baseline]).toEqual([
    false,
    0.001,
    'cmd:run # a=b',
  ]);
  expect(() => set('serch.proofs=true')).toThrow(/--set: unknown key "serch.proofs". Did you mean "search.proofs"/);
  expect(() => set('seed=x')).toThrow(/--set: "seed" must be a whole number/);
  expect(() => set('seed')).toThrow(/key.path=value/);
  expect(() => set('__proto__.x=1')).toThrow(/unknown key/);
});

test.each([
  ['search.simulations: 7\nsearch: { simulations: 8 }', /:2: "search.simulations" is set twice/],
  ['seed: 1\nsearch:\n  proofs: true\n  proofs: false', /:4: .*unique/],
  ['seed: 1\nsearch.simulations: many', /:2: "search.simulations" must be a whole number/],
  ['seed: 1\nsearch.simulatons: 7', /:2: unknown key "search.simulatons". Did you mean "search.simulations"/],
  [Array.from({ length: 30_000 }, (_, index) => `k${index}: 1`).join('\n'), /more than 10000 lines and items/],
])('a key that is repeated, dotted or one of too many is refused with the cause (%#)', (contents, cause) => {
  expect(() => loadConfig(file(contents))).toThrow(cause);
});

function folderOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return (name, ...sets) => loadConfig(join(folder, name), sets.map(parseOverride));
}

test('a config holds only what differs from the one that it extends', () => {
  const load = folderOf({
    'base.yaml': 'extends: smoke\nseed: 7\nsearch: { simulations: 9 }\n',
    'mine.yaml': 'extends: base.yaml\nsearch.transpositions: true\nseed: 8\n',
  });
  const { config: smoke } = loadConfig('smoke');
  expect(load('mine.yaml')).toMatchObject({
    name: 'mine',
    config: { ...smoke, seed: 8, search: { ...smoke.search, simulations: 9, transpositions: true } },
  });
  expect(loadConfig({ extends: 'smoke' }).config).toEqual(smoke);
});

test("a config means the same for every network, over the defaults of that network's method", () => {
  const { config } = folderOf({ 'mine.yaml': 'extends: advanced\nseed: 8\n' })('mine.yaml', 'network.type=relational');
  expect(config).toMatchObject({ seed: 8, rules: 'advanced', search: { simulations: 60, evaluations: 10 } });
});

test.each(Object.keys(METHODS))('the defaults of %s are a valid config', (method) => {
  expect(resolveConfig([], method)).toEqual(valuesOf(methodDefaults(method)));
});

test('merge keys are read', () => {
  const text = 'search:\n  <<: { simulations: 7, proofs: false }\n  simulations: 9\n';
  expect(loadConfig(file(text)).config.search).toMatchObject({ simulations: 9, proofs: false });
});

test("a module's config is checked against the defaults of its own method", async () => {
  const flags = [parseOverride('selfPlay.minOpening=18')];
  const { config } = await planRun(join(ROOT, 'examples/tutorial/chances.yaml'), flags, { out: scratch() });
  expect(config.selfPlay).toMatchObject({ minOpening: 18, maxOpening: 22 });
});

test.each([
  ['extends: mine.yaml', /base.yaml:1: "mine.yaml" leads back/],
  ['extends: nowhere', /base.yaml:1: no config "nowhere"/],
  ['extends: [smoke]', /base.yaml:1: "extends" must be a config's name or path/],
  ['methods: { puct: smoke }', /base.yaml:1: "methods" is gone.*train the file that it names/],
  ['seed: 1\nsearch: { simulatons: 3 }', /base.yaml:2: unknown key "search.simulatons"/],
  ['seed: -1', /base.yaml:1: "seed" must be/],
])('a fault in an extended config is put down to its own line: %s', (text, message) => {
  expect(() => folderOf({ 'base.yaml': text, 'mine.yaml': 'extends: base.yaml' })('mine.yaml')).toThrow(message);
});

test('a copy of a shipped config gives its settings', () => {
  for (const name of ['advanced', 'zero-strong', 'smoke']) {
    const copy = file(readFileSync(join(ROOT, 'configs', `${name}.yaml`)));
    expect(loadConfig(copy).config).toEqual(loadConfig(name).config);
  }
});

test.skipIf(process.platform === 'win32')('a config may be a pipe', async () => {
  const pipe = join(scratch(), 'piped.yaml');
  execFileSync('mkfifo', [pipe]);
  // A second reading would get the second line.
  const writer = spawn('sh', ['-c', 'echo "seed: 7" > "$0"; sleep 1; echo "seed: 8" > "$0"', pipe]);
  expect((await planRun(pipe, [], { out: scratch() })).config.seed).toBe(7);
  writer.kill();
});
