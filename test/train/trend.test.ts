// The rules for `best`, for levelling off and for a collapse, on simulated runs whose true strength is known.
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { levelledOff } from '../../src/report/verdict.ts';
import { fewestMistakes } from '../../src/store/mistakes.ts';
import { requireNoCollapse } from '../../src/train/ending.ts';
import { bestIteration, collapsedFrom, packBits, recentGain, totalGain } from '../../src/train/trend.ts';

const SEEDS = Array.from({ length: 12 }, (_, seed) => seed);

/** A third of the positions are unsettled, so that checkpoints differ in about an eighth, as those of real runs do. */
function simulate(percents, seed = 0, positions = 1500) {
  const random = createRandom(seed, 'run');
  let ease = Array.from({ length: positions }, random);
  return percents.map((percent, index) => {
    ease = ease.map((before, at) => (at % 3 === 0 && random() < 1 / 2 ? random() : before));
    const wrong = ease.map((each) => 100 * each < percent);
    const rate = (100 * wrong.filter(Boolean).length) / positions;
    return { iteration: index + 1, policy_early: rate, policy_middle: rate, policy_late: rate, wrong: packBits(wrong) };
  });
}

const line = (from, to, length) => Array.from({ length }, (_, at) => from + ((to - from) * at) / (length - 1));
const levelOf = (rows, rate = 1e-4) =>
  levelledOff(
    { iteration: rows.length, learning_rate: rate, ...recentGain(rows, 1) },
    { training: { finalLearningRate: 1e-4 } },
  );
const prefixes = (rows, step = 1) => rows.flatMap((_, at) => ((at + 1) % step ? [] : [rows.slice(0, at + 1)]));
const [slow, level, decaying] = [line(36, 30, 44), line(30, 30, 44), [...line(40, 28, 14), ...line(28, 37, 30)]].map(
  (percents) => SEEDS.map((seed) => simulate(percents, seed)),
);

describe('the best checkpoint', () => {
  test.each([
    ['gains slowly', slow, 0],
    // About one level run in a hundred has a checkpoint that is lucky enough.
    ['stays level', level, 1],
  ])('of a run that %s is its last, though an earlier one was luckier', (_, runs, misses) => {
    expect(runs.filter((rows) => bestIteration(rows) !== 44).length).toBeLessThanOrEqual(misses);
    expect(runs.filter((rows) => fewestMistakes(rows).iteration < 44).length).toBeGreaterThan(runs.length / 2);
  });

  test('of a run that decays slowly is near its peak', () => {
    for (const rows of decaying) expect(Math.abs(bestIteration(rows) - 17)).toBeLessThan(10);
  });

  test('is found by position, where the rates alone would not tell', () => {
    const rows = [450, 480].map((count, index) => ({
      ...simulate([0])[0],
      iteration: index + 1,
      policy_late: count / 5,
      wrong: packBits(Array.from({ length: 1500 }, (_, at) => at < count)),
    }));
    expect(bestIteration(rows)).toBe(1);
    expect(bestIteration(rows.map(({ wrong, ...row }) => row))).toBe(2);
  });

  test('is never one that is gone', () => {
    const rows = simulate([20, 30, 45]);
    expect([bestIteration(rows), bestIteration(rows, rows.slice(1))]).toEqual([1, 2]);
  });

  test('outlives a resume from an earlier release, or with another sample', () => {
    const [first, second] = simulate([25, 45]);
    const [, smaller] = simulate([25, 45], 0, 300);
    expect([bestIteration([{ ...first, wrong: undefined }, second]), bestIteration([first, smaller])]).toEqual([1, 1]);
  });
});

describe('levelling off', () => {
  test('is never said of a slow, steady gain, or of a decay', () => {
    const said = [...slow, ...decaying].flatMap((rows) => prefixes(rows, 4).map((part) => levelOf(part)));
    expect(said.filter(Boolean)).toEqual([]);
  });

  test('is said of a long level run, but not while a short one or a small sample leaves a gain possible', () => {
    const long = SEEDS.slice(0, 4).map((seed) => simulate(line(30, 30, 300), seed));
    const said = long.map((rows) => levelOf(rows)).filter(Boolean);
    expect(said.length).toBeGreaterThan(2);
    expect(said[0]).toMatch(/^under [01]\.\d points gained since iteration 150$/);
    expect([levelOf(long[0].slice(0, 19)), levelOf(simulate(line(0, 0, 100), 0, 30))]).toEqual([undefined, undefined]);
  });

  test('is not said while the learning rate has yet to fall', () => {
    const rows = simulate(line(30, 30, 300));
    expect([levelOf(rows), levelOf(rows, 2e-4)]).toEqual([expect.any(String), undefined]);
  });

  test('the gain since the start is known better than either rate, and its margin covers the true one', () => {
    const gains = slow.map((rows) => totalGain(rows[0].wrong, rows[43].wrong));
    expect(gains.filter((row) => Math.abs(row.total_gain - 6) > row.total_gain_margin).length).toBeLessThan(3);
    expect(Math.max(...gains.map((row) => row.total_gain_margin))).toBeLessThan(2.3);
  });

  test('the margin of the recent gain covers the true one', () => {
    const misses = slow
      .map((rows) => recentGain(rows, 1))
      .filter((row) => Math.abs(row.recent_gain - (6 * 22) / 43) > row.recent_gain_margin);
    expect(misses.length).toBeLessThan(3);
  });

  test('a curriculum has no recent gain until half of the run has had the full rules', () => {
    expect([recentGain(level[0], 23), recentGain(level[0], 22)]).toEqual([
      {},
      expect.objectContaining({ recent_gain: expect.any(Number) }),
    ]);
  });
});

describe('a collapse', () => {
  const stopsAt = (percents, first = 1) =>
    prefixes(simulate(percents)).find((rows) => collapsedFrom(rows, first, 52))?.length;
  const learning = line(46, 26, 10);

  test.each([
    ['a run that learned and then fell back', [...learning, 45, 47, 46, 48], 1, 13],
    ['a strong model that ends at chance', [16, 50, 51, 50, 50], 1, 4],
    ['one bad iteration, or two', [...learning, 50, 27, 49, 50, 26], 1, undefined],
    ['a run that is recovering', [...learning, 52, 46, 42, 34], 1, undefined],
    ['a run that never learns', line(50, 54, 20), 1, undefined],
    ['a strong model that dips and recovers', [15, 36, 38, 38, 37, 30, 22], 1, undefined],
    ["a curriculum's stages", [45, 30, 28, 50, 51, 50, 48, 47, 47, 47, 40], 7, undefined],
    ['the same rates with no curriculum', [45, 30, 28, 50, 51, 50, 48, 47, 47, 47, 40], 1, 6],
  ])('%s', (_, percents, first, stop) => {
    expect(stopsAt(percents, first)).toBe(stop);
  });

  test('stops the run with its best checkpoint kept, unless it is told to go on', () => {
    const judged = simulate([...line(46, 30, 5), 22, 47, 47, 47]);
    const run = (stopOnCollapse) => ({
      judged,
      folders: { checkpoints: 'run' },
      config: {
        rules: 'standard',
        arena: { stopOnCollapse, policyPositions: 1500 },
        curriculum: { stageIterations: 0 },
      },
    });
    expect(bestIteration(judged)).toBe(6);
    expect(() => requireNoCollapse(run(true))).toThrow(
      /collapsed.* 2\d% at iteration 6 to 4\d% at iteration 9.*--from run.best/,
    );
    expect(() => requireNoCollapse(run(false))).not.toThrow();
  });
});
