import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { MAX_ITERATIONS } from '../../src/base/limits.ts';
import { planSweep } from '../../src/sweep/plan.ts';
import { rank } from '../../src/sweep/ranking.ts';
import { formatVariantsCsv } from '../../src/sweep/results.ts';
import { randomPoints } from '../../src/sweep/space.ts';
import { ROOT, scratch } from '../support/cli.ts';

const folder = scratch();

function plan(text) {
  writeFileSync(join(folder, 's.yaml'), text);
  return planSweep(join(folder, 's.yaml'));
}

test('the shipped example is a valid sweep', async () => {
  expect((await planSweep(join(ROOT, 'examples/sweep.yaml'))).trials).toHaveLength(8);
});

test('a grid has every combination, with dotted or nested keys, seed by seed', async () => {
  const { trials } = await plan(
    'base: turns\nseeds: [7, 9]\ngrid:\n  network.depth: [1, 2]\n  search:\n    transpositions: [true, false]\n',
  );
  const points = [1, 2].flatMap((depth) => [true, false].map((transpositions) => [depth, transpositions]));
  expect(trials.map(({ config }) => [config.seed, config.network.depth, config.search.transpositions])).toEqual(
    [7, 9].flatMap((seed) => points.map((point) => [seed, ...point])),
  );
  expect(trials[1].run).toBe('network.depth=1,search.transpositions=false-seed7');
});

test('variants have their own base and keys, and share the stopping point; paths start at the sweep file', async () => {
  mkdirSync(join(folder, 'sub'));
  writeFileSync(join(folder, 'sub/mine.yaml'), 'iterations: 2\nsearch: { simulations: 7 }\n');
  writeFileSync(join(folder, 'games.txt'), '1 a1 3 b1 5 c1 7 d1\n');
  const { variants, trials } = await plan(`
    minutes: 5
    set: { network.depth: 3 }
    variants:
      plain:
      ../mine: { base: sub/mine.yaml, set: { network.depth: 1, demonstrations.file: games.txt } }`);
  const shared = { iterations: MAX_ITERATIONS, minutes: 5 };
  expect(variants).toMatchObject([
    { name: 'plain', config: { ...shared, network: { depth: 3 } } },
    { name: '../mine', config: { ...shared, network: { depth: 1 }, search: { simulations: 7 } } },
  ]);
  expect(variants[1].config.demonstrations.file).toBe(join(folder, 'games.txt'));
  expect(trials[1].run).toMatch(/^\.\._mine-[0-9a-f]{8}-seed1$/);
  writeFileSync(join(folder, 'unfinished.txt'), '7 b2 c a1\n');
  await expect(plan('base: turns\ngrid: { demonstrations.file: [unfinished.txt] }')).rejects.toThrow(
    'has no row that the turns',
  );
});

test('a random search is seeded, stays in range, and keeps its points when it is extended', () => {
  const axes = [
    { path: 'training.learningRate', value: { min: 1e-4, max: 1e-2, log: true } },
    { path: 'search.simulations', value: { min: 2, max: 9 } },
    { path: 'search.proofs', value: [true, false] },
  ];
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const points = randomPoints(axes, 6, seed);
      expect(points).toHaveLength(6);
      expect(randomPoints(axes, 9, seed).slice(0, 6)).toEqual(points);
      expect(randomPoints(axes, 6, seed + 1)).not.toEqual(points);
      for (const [rate, simulations] of points) {
        expect(rate.value >= 1e-4 && rate.value <= 1e-2).toBe(true);
        expect([2, 3, 4, 5, 6, 7, 8, 9]).toContain(simulations.value);
      }
    }),
    { numRuns: 20 },
  );
  const belowMiddle = randomPoints(axes, 400, 1).filter(([rate]) => rate.value < 1e-3).length;
  expect(Math.abs(belowMiddle - 200)).toBeLessThan(40);
});

test('a random search of a small space has each point once', async () => {
  const { variants } = await plan('random: { count: 9, keys: { network.depth: { min: 1, max: 3 } } }');
  expect(variants.map(({ config }) => config.network.depth).sort()).toEqual([1, 2, 3]);
});

test('a file saved by a Windows editor reads like a clean one', async () => {
  const text = 'base: smoke\n\ngrid:\n  network.depth: [1, 2]\n';
  const saved = Buffer.from(`\uFEFF${text.replace('smoke', 'Smoke').replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await plan(saved)).toEqual(await plan(text));
});

const hundred = JSON.stringify(Array.from({ length: 100 }, (_, index) => index + 2));
test.each([
  ['seeds: 2\ngird: {}', /s\.yaml:2: unknown key "gird". Did you mean "grid"/],
  ['random:\n  cuont: 3\n  keys: {}', /s\.yaml:2: unknown key "cuont". Did you mean "count"/],
  ['variants:\n  a:\n    search.proofs: false', /s\.yaml:3: unknown key "search.proofs".*base, set/],
  ['grid:\n  search.simulatons: [5]', /s\.yaml:2: unknown key .* "search.simulations"/],
  ['grid:\n  search.simulations: [5, -1]', /s\.yaml:2: "search.simulations" must be .* not -1/],
  ['grid:\n  search.simulations: 5', /s\.yaml:2: .* needs a list/],
  ['grid:\n  search.simulations: []', /s\.yaml:2: .* needs a list/],
  ['grid:\n  search.simulations: [5, 5]', /search.simulations=5 is there twice/],
  ['grid:\n  seed: [1, 2]', /s\.yaml:2: .*"seeds"/],
  ['grid:\n  arena.baseline: [safe, nobody]', /variant arena.baseline=nobody: arena.baseline/],
  ['set: { selfPlay.minOpening: 9 }\ngrid: { selfPlay.maxOpening: [9, 8] }', /minOpening.*\n.*maxOpening=8/],
  ['grid: { demonstrations.file: [none.txt] }', /cannot read .*none\.txt/],
  [`grid: { search.simulations: ${hundred}, arena.games: ${hundred} }`, /at most 1000 trials/],
  ['random:\n  count: 1\n  keys:\n    network.depth: { min: 1, max: 13 }', /s\.yaml:4: "network.depth" must be/],
  ['random: { count: 1, keys: { search.exploration: { min: 0, max: 1, log: true } } }', /min above 0/],
  ['grid: { network.depth: [1] }\nrandom: { count: 1, keys: { network.depth: [2] } }', /:2: .* searched twice/],
  ['seeds: 0', /s\.yaml:1: "seeds" must/],
  ['seeds: [1, 1]\nbase: smoke', /s\.yaml:1: a seed is listed twice/],
  ['base: smoke\niterations: many', /s\.yaml:2: "iterations" must/],
  ['base: nowhere.yaml', /s\.yaml:1: no config "nowhere.yaml"/],
  ['- 1', /a sweep must be/],
  ['# nothing', /nothing to compare/],
])('bad input is refused with its cause (%#)', async (text, message) => {
  await expect(plan(text)).rejects.toThrow(InputError);
  await expect(plan(text)).rejects.toThrow(message);
});

test('variants rank by finished seeds, then mistakes, then arena score, with the spread over seeds', async () => {
  const sweep = await plan('seeds: 2\nvariants: { lucky: , never: , "=weak": , steady: , strong: }');
  const results = {
    lucky: [[1, 1]],
    never: [],
    '=weak': [
      [30, 1],
      [30, 1],
    ],
    steady: [
      [12, 0.4],
      [12, 0.4],
    ],
    strong: [
      [10, 0.5],
      [14, 0.7],
    ],
  };
  const outcomes = new Map(
    sweep.trials.map((trial) => {
      const [mistakes, arena_score] = results[trial.variant.name][trial.config.seed - 1] ?? [];
      const phases = { policy_early: mistakes + 1, policy_middle: mistakes, policy_late: mistakes - 1 };
      return [trial, mistakes ? { row: { iteration: 1, seconds: 2, games: 3, arena_score, ...phases } } : {}];
    }),
  );
  const lines = formatVariantsCsv(sweep, rank(sweep, outcomes)).trim().split('\n');
  expect(lines.map((line) => line.split(',').slice(0, 6).join())).toEqual([
    'rank,variant,seeds,mistakes,mistakes_sd,mistakes_early',
    '1,strong,2,12,2.8284,13',
    '2,steady,2,12,0,13',
    "3,'=weak,2,30,0,31",
    '4,lucky,1,1,,2',
    ',never,0,,,',
  ]);
});
