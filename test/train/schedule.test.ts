import { expect, test } from 'vitest';
import { MAX_ITERATIONS } from '../../src/base/limits.ts';
import { loadConfig } from '../../src/config/load.ts';
import { learningRateAt, noiseShareAt } from '../../src/train/schedule.ts';
import { train } from '../../src/train/train.ts';
import { scratch } from '../support/cli.ts';
import { tinyConfig } from '../support/training.ts';

const RATES = { learningRate: 0.01, finalLearningRate: 0.001 };
const configOf = (stop, training = {}) => loadConfig({ ...stop, training: { ...RATES, ...training } }).config;

/** The rate and the noise in each iteration of a run whose iterations take `each` seconds. */
function scheduleOf(config, count, each) {
  return Array.from({ length: count }, (_, done) =>
    [learningRateAt, noiseShareAt].map((at) => Number(at(config, done + 1, done * each).toFixed(9))),
  );
}

test.each([3, 11, 200])(
  'the rate of a run of %i iterations reaches its floor in the last, whatever the clock',
  (iterations) => {
    const config = configOf({ iterations });
    const rates = scheduleOf(config, iterations, 1).map(([rate]) => rate);
    expect([rates[0], rates.indexOf(0.001)]).toEqual([0.01, iterations - 1]);
    expect(scheduleOf(config, iterations, 500)).toEqual(scheduleOf(config, iterations, 1));
  },
);

test('a timed run has the schedule of the iterations that fit, or of fewer if it stops there', () => {
  const timed = (iterations) => configOf({ iterations, minutes: 2 });
  expect(scheduleOf(timed(MAX_ITERATIONS), 20, 6)).toEqual(scheduleOf(configOf({ iterations: 20 }), 20, 6));
  expect(scheduleOf(timed(5), 5, 6)).toEqual(scheduleOf(configOf({ iterations: 5 }), 5, 6));
  expect(learningRateAt(timed(MAX_ITERATIONS), 2, 100)).toBe(0.001);
});

test('a schedule with a length of its own ignores the stopping point and the clock', () => {
  const fixed = configOf({ iterations: 50, minutes: 1 }, { scheduleIterations: 10 });
  expect(scheduleOf(fixed, 10, 20)).toEqual(scheduleOf(configOf({ iterations: 10 }), 10, 1));
});

test('an extension takes the schedule of its new total, by iterations and by minutes', async () => {
  const options = { out: scratch(), workers: 1 };
  const run = async (stop) =>
    (await train(tinyConfig({ ...stop, training: { ...RATES, scheduleIterations: 0 } }), options)).history;
  await run({ iterations: 2 });
  const history = await run({ iterations: 4 });
  expect(history.map((row) => row.learning_rate)).toEqual([0.01, 0.001, 0.006, 0.001]);
  const timed = await run({ iterations: MAX_ITERATIONS, minutes: (history[3].seconds + 0.001) / 60 });
  expect(timed.slice(4).map((row) => row.learning_rate)).toEqual([0.001]);
});
