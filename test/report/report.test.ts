import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { measureAccuracy, shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { resolvePlayer } from '../../src/eval/players/player-spec.ts';
import { withPool } from '../../src/node/pool.ts';
import { groupSeries, pooledScores } from '../../src/report/page/curves.ts';
import { groupSeeds } from '../../src/report/page/groups.ts';
import { panelsOf } from '../../src/report/page/panels.ts';
import { configTable, runSummaries } from '../../src/report/page/tables.ts';
import { shippedBaselines, writeReport } from '../../src/report/write-report.ts';
import { readRunLog } from '../../src/store/run-log.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { condition, example, FIXTURE, saveLog } from './logs.ts';

describe('logs', () => {
  test('version 1 is read, without what was not measured', () => {
    expect(example).toMatchObject({ name: 'example', config: { seed: 1 } });
    expect(example.rows.map((row) => row.search_late)).toEqual([5, undefined, 2]);
  });

  test('a cut last line is left out', () => {
    expect(readRunLog(saveLog(scratch(), example, (csv) => `${csv}4,40.5,4`))).toEqual(example);
  });

  test('a stored log with its start, its arenaSettings and its ratings is read', () => {
    const [run] = writeReport([join(ROOT, 'test/fixtures/run-log-resumed')], join(scratch(), 'report.html')).runs;
    expect(run.from).toMatch(/models.first$/);
    expect(Object.values(run.arenaSettings).map(({ baseline }) => baseline)).toEqual(['safe', 'safe', 'minimax:4']);
    expect(run.ratings.map(({ iteration, elo }) => [iteration, elo])).toEqual([
      [3, 61.5],
      [undefined, 0],
      [1, -12.4],
    ]);
  });

  test("a released log's start is found in its checkpoints", () => {
    expect(readRunLog(join(ROOT, 'test/fixtures/release-0.1.0/run/logs/smoke')).from).toBeNull();
    expect(example.from).toBeUndefined();
  });

  test('damaged ratings are refused by name', () => {
    const folder = scratch();
    cpSync(FIXTURE, folder, { recursive: true });
    writeFileSync(join(folder, 'ratings.csv'), 'name,iteration,elo\na,1,high\n');
    expect(() => writeReport([folder], join(folder, 'r.html'))).toThrow(/ratings\.csv, row 1: "elo" must be a number/);
  });

  test('a bad value and a newer version are refused by name', () => {
    const typo = saveLog(scratch(), example, (csv) => csv.replace('1.7', 'l.7'));
    expect(() => readRunLog(typo)).toThrow(/metrics\.csv, row 2: "policy_loss" must be a number, not "l.7"/);
    expect(() => readRunLog(saveLog(scratch(), { ...example, version: 2 }))).toThrow(/run\.json: .*version 2.*newer/);
    expect(() => readRunLog(saveLog(scratch(), { ...example, version: '1' }))).toThrow(
      /damaged.*"1", not the number 1/,
    );
  });
});

describe('contents', () => {
  const runs = [
    condition('a-seed-1', {}),
    condition('deep', { search: { simulations: 400 } }),
    condition('a-seed-2', { seed: 2 }),
  ];

  test('only runs that differ in their seed alone are grouped', () => {
    expect(groupSeeds(runs).map((group) => group.name)).toEqual(['a (2 runs)', 'deep']);
  });

  test('runs whose schedules span different lengths are not seeds of each other', () => {
    const lasting = (training) => [1, 2].map((seed) => condition(`a-${seed}`, { seed, iterations: seed, training }));
    expect([16, 0].map((scheduleIterations) => groupSeeds(lasting({ scheduleIterations })).length)).toEqual([1, 2]);
  });

  test('a run from a model, and a second run with the same seed, are no further seeds', () => {
    const [fresh, warm] = [condition('a-1', {}), condition('a-2', { seed: 2 })];
    const three = [
      { ...fresh, from: null },
      { ...warm, from: 'model' },
      { ...fresh, from: null, name: 'a-1.old' },
    ];
    expect(groupSeeds(three).map((group) => group.name)).toEqual(['a-1', 'a-2', 'a-1.old']);
    expect(configTable(three, 'differences')).toContainEqual(['(started from)', 'scratch', 'model', 'scratch']);
  });

  test('runs from one path are seeds only if it is known to have held the same weights', () => {
    const runs = ['aa', 'aa', 'bb', undefined, undefined].map((weightsChecksum, seed) => ({
      ...condition(`heir${seed}`, { seed }),
      from: '/checkpoints/parent',
      start: { model: weightsChecksum && { name: 'parent', iteration: 3, weightsChecksum } },
    }));
    expect(groupSeeds(runs).map(({ name }) => name)).toEqual(['heir (2 runs)', 'heir2', 'heir3', 'heir4']);
  });

  test('runs whose names share no stem keep their whole names', () => {
    expect(groupSeeds([condition('long', {}), condition('a2', { seed: 2 })])[0].name).toBe('long, a2 (2 runs)');
  });

  test('groups whose runs are named alike are told apart by their settings', () => {
    const four = [1, 2, 3, 4].map((seed) => condition(`run${seed}`, { seed, width: seed > 2 ? 64 : 32 }));
    expect(groupSeeds(four).map(({ name }) => name)).toEqual(['run, width=32 (2 runs)', 'run, width=64 (2 runs)']);
  });

  test('every folder has a label of its own, and counts once however it is named', () => {
    const root = scratch();
    const folders = ['x/a/logs/example', 'x/a/logs/example.old', 'y/a/logs/example'].map((path) =>
      saveLog(join(root, path)),
    );
    symlinkSync(folders[0], join(root, 'link'), 'junction');
    const { runs } = writeReport([...folders, `${folders[0]}/`, join(root, 'link')], join(root, 'report.html'));
    expect(runs.map(({ name }) => name)).toEqual(['x/a/example', 'example.old', 'y/a/example']);
  });

  test("a group's curve is the mean and range of its seeds where all reach, and each alone elsewhere", () => {
    const rows = (...points) => points.map(([seconds, games, value_loss]) => ({ seconds, games, value_loss }));
    const group = {
      runs: [
        { name: 'quick', rows: rows([10, 1, 4], [30, 2, 2]) },
        { name: 'slow', rows: rows([20, 1, 5], [40, 2, 1]) },
      ],
    };
    const [shared, ...rests] = groupSeries(group, 'value_loss', 'seconds');
    expect(shared.points).toEqual([
      { x: 20, y: 4, low: 3, high: 5 },
      { x: 30, y: 2.5, low: 2, high: 3 },
    ]);
    expect(rests).toMatchObject([
      { loneRun: 'quick', points: [{ x: 10, y: 4 }] },
      { loneRun: 'slow', points: [{ x: 40, y: 1 }] },
    ]);
    expect(groupSeries(group, 'value_loss', 'games')).toMatchObject([{ points: [{ y: 4.5 }, { y: 1.5 }] }]);
  });

  test("one run's arena score carries its interval", () => {
    const [{ points }] = groupSeries({ runs: [example] }, 'arena_score', 'games');
    expect(points[0]).toEqual({ x: 100, y: 0.4, low: 0.3, high: 0.5 });
  });

  test("the arena's scores are pooled in blocks that end with the run, and their margin narrows", () => {
    const rows = Array.from({ length: 13 }, (_, iteration) => {
      const arena_score = 0.3 + iteration / 50;
      return { iteration, arena_score, arena_low: arena_score - 0.2, arena_high: arena_score + 0.2 };
    });
    const margin = 0.2 / Math.sqrt(5);
    expect(pooledScores(rows).map(Object.values)).toEqual(
      [
        [5, 0.4],
        [10, 0.5],
      ].map(([iteration, score]) =>
        [iteration, score, score - margin, score + margin].map((value) => expect.closeTo(value)),
      ),
    );
    expect(pooledScores(rows.slice(0, 10))).toEqual([]);
  });

  test("a run that got worse shows its own best checkpoint, and not its parent's figures", () => {
    const start = { mistakes: { policy_early: 1, policy_middle: 1, policy_late: 1 } };
    const rows = example.rows.map((row) => ({ ...row, best_iteration: 1, policy_early: 40 + row.iteration }));
    const [, summary] = runSummaries([{ ...example, start, rows }]);
    expect(summary).toEqual(expect.arrayContaining(['1', expect.stringMatching(/^41\.0 \/ .* ±4\.\d$/)]));
  });

  test('a rate of mistakes carries the interval of its own sample', () => {
    const widthOn = (searchPositions) => {
      const run = { rows: [{ iteration: 1, search_late: 20 }], arenaSettings: { 1: { searchPositions } } };
      const [{ low, high }] = groupSeries({ runs: [run] }, 'search_late', 'iteration')[0].points;
      return Math.round(high - low);
    };
    expect(['30', '1500'].map(widthOn)).toEqual([47, 7]);
  });

  test('each rule set has its own plots and baselines, and no two plots share a title', () => {
    const folders = ['standard', 'advanced'].map((rules) => saveLog(scratch(), condition(rules, { rules })));
    const data = writeReport(folders, join(scratch(), 'report.html'));
    const sections = panelsOf(data, groupSeeds(data.runs), 'games');
    const panels = Object.values(sections).flat();
    expect(new Set(panels.map(({ title }) => title)).size).toBe(panels.length);
    for (const { title, curves } of panels) expect(title).toContain(`${curves.map(({ name }) => name)} rules`);
    expect(sections.policy.slice(0, 3).map(({ curves }) => curves[0].name)).toEqual(new Array(3).fill('standard'));
    for (const { curves, levels } of sections.policy)
      expect(levels.filter(({ name }) => !name.endsWith(`(${curves[0].name})`))).toEqual([]);
  });

  test('the plots of a long run read each iteration a fixed number of times', () => {
    const readsOf = (length) => {
      let reads = 0;
      const settings = new Proxy({}, { get: () => String(0 * reads++) });
      const rows = Array.from({ length }, (_, at) => ({ ...example.rows[0], iteration: at + 1 }));
      const arenaSettings = Object.fromEntries(rows.map(({ iteration }) => [iteration, settings]));
      const runs = [{ ...example, rows, arenaSettings, ratings: [] }];
      panelsOf({ runs, baselines: [] }, [{ name: 'long', runs }], 'games');
      return reads;
    };
    expect(readsOf(200)).toBe(10 * readsOf(20));
  });

  test('the level of chance is what `safe` does on average', () =>
    withPool(1, async (pool) => {
      const suite = shippedSuite('standard', 'validation');
      const { early, middle, late } = await measureAccuracy(pool, resolvePlayer('safe'), suite);
      expect(Object.values(shippedBaselines('standard')[0].mistakes)).toEqual(
        [early, middle, late].map(({ chance }) => 100 * chance),
      );
    }));

  test('a comparison lists the keys that differ', () => {
    expect(configTable(runs, 'differences').slice(1)).toEqual([
      ['seed', '1', '1', '2'],
      ['search.simulations', '100', '400', '100'],
    ]);
  });

  test('a run without iterations has a row', () => {
    const [, row, empty] = runSummaries([example, condition('new', {}, [])]);
    expect(row).toContain('50 / 40 / 10');
    expect(empty.slice(0, 2)).toEqual(['new', '–']);
  });

  test.each(['standard', 'advanced'])('the shipped baselines are what the players do under the %s rules', (rules) =>
    withPool(undefined, async (pool) => {
      const suite = shippedSuite(rules, 'validation');
      expect(shippedBaselines(rules).map(({ name }) => name)).toEqual([
        'safe',
        'minimax:4',
        'mcts:200',
        'mcts:200,method=questions',
        'mcts:200,method=puct',
      ]);
      for (const { name, mistakes } of shippedBaselines(rules).slice(1)) {
        const measured = await measureAccuracy(pool, resolvePlayer(name, { rules }), suite);
        for (const [phase, percent] of Object.entries(mistakes)) {
          const advice = `${name}, ${phase}: see docs/contributing.md for the command that measures the table again`;
          expect(Math.abs(100 * measured[phase].rate - percent), advice).toBeLessThan(3);
        }
      }
    }),
  );
});

test('the command refuses what is no log, and an output that is no HTML file', async () => {
  const cwd = scratch();
  const missing = await runCli(['report', 'logs/nothing', '--out', 'report.html'], { cwd });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringMatching(/logs\/nothing is not a run's log folder/) });
  expect((await runCli(['report', FIXTURE, '--out', 'metrics.csv'], { cwd })).code).toBe(2);
});
