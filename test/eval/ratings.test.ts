import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { fitRatings } from '../../src/eval/matches/ratings.ts';
import { SequentialTest } from '../../src/eval/matches/sequential-test.ts';
import { eloOf, mean, scoreOf, sum } from '../../src/eval/statistics.ts';

function roundRobin(players, scoresOf) {
  const places = [...Array(players).keys()];
  return places.flatMap((a) => places.slice(a + 1).map((b) => ({ players: [a, b], scores: scoresOf(a, b) })));
}

/** A game with the expected score of this Elo gap, drawn as often as `drawn` of the most that this allows. */
function game(gap, drawn, random) {
  const expected = scoreOf(gap);
  const draws = 2 * drawn * Math.min(expected, 1 - expected);
  const roll = random();
  return roll < draws ? 0.5 : Number(roll < expected + draws / 2);
}

describe('ratings', () => {
  test('two players are as far apart as their score says, with one draw added', () => {
    const scores = [...Array(70).fill(1), ...Array(30).fill(0)];
    const [first, second] = fitRatings(2, [{ players: [0, 1], scores }], 1);
    expect(first.elo).toBeCloseTo(eloOf(70.5 / 101));
    expect(second).toEqual({ elo: 0, eloInterval: [0, 0] });
  });

  test('any results give finite ratings around 0, inside their intervals, in the order of the scores', () => {
    const kinds = fc.array(fc.constantFrom(0, 0.5, 1, 'mixed'), { minLength: 15, maxLength: 15 });
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 6 }), fc.constantFrom(0, 1, 2, 7, 2000), kinds, (players, games, all) => {
        const [random, left] = [createRandom(players, games), [...all]];
        const meetings = roundRobin(players, () => {
          const kind = left.pop();
          return Array.from({ length: games }, () => (kind === 'mixed' ? game(0, 0.5, random) : kind));
        });
        const ratings = fitRatings(players, meetings);
        const points = ratings.map((_, player) =>
          sum(
            meetings.map(
              ({ players: [a, b], scores }) => (a === player) * sum(scores) + (b === player) * (games - sum(scores)),
            ),
          ),
        );
        expect(mean(ratings.map(({ elo }) => elo))).toBeCloseTo(0);
        for (const [player, { elo, eloInterval }] of ratings.entries()) {
          expect(eloInterval[0] < elo && elo < eloInterval[1] && eloInterval.every(Number.isFinite)).toBe(true);
          if (points[player] > points[0]) expect(elo).toBeGreaterThan(ratings[0].elo);
        }
      }),
    );
  });

  test('ten wins of ten are a clear lead, and two of two are not', () => {
    const lowest = (games) => fitRatings(2, [{ players: [0, 1], scores: Array(games).fill(1) }], 1)[0].eloInterval[0];
    expect([lowest(2) > 0, lowest(10) > 0]).toEqual([false, true]);
  });

  test.each([0, 0.8])('intervals hold the truth about 95 times in 100, with draws at %d', (drawn) => {
    const [truth, random] = [[-150, -20, 30, 140], createRandom('coverage', drawn)];
    const held = Array.from({ length: 250 }, () => {
      const meetings = roundRobin(4, (a, b) =>
        Array.from({ length: 60 }, () => game(truth[a] - truth[b], drawn, random)),
      );
      return fitRatings(4, meetings).map(({ eloInterval: [low, high] }, at) =>
        Number(low < truth[at] && truth[at] < high),
      );
    });
    expect(mean(held.flat())).toBeGreaterThan(0.93);
    expect(mean(held.flat())).toBeLessThan(0.99);
  });
});

describe('the sequential test', () => {
  function shares(gap) {
    const random = createRandom('sequential', gap);
    const ends = Array.from({ length: 400 }, () => {
      const sequential = new SequentialTest(30);
      while (sequential.state.stronger === null) sequential.add(game(gap, 0.5, random));
      return sequential.state.stronger;
    });
    return (end) => mean(ends.map((each) => Number(each === end)));
  }

  test('seldom names a winner between equals', () => {
    expect(shares(0)('neither')).toBeGreaterThan(0.92);
  });

  test('finds a gap as large as its margin, on either side', () => {
    expect(shares(30)('a')).toBeGreaterThan(0.92);
    expect(shares(-30)('b')).toBeGreaterThan(0.92);
  });
});
