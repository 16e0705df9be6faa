import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { train } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { tinyConfig } from '../support/training.ts';

test("a library run's report has each iteration by the time that its listener hears of it", async () => {
  const out = scratch();
  const reported = [];
  function onEvent({ type, metrics }) {
    if (type !== 'iteration') return;
    const report = readFileSync(join(out, 'logs/custom/report.html'), 'utf8');
    reported.push(report.includes(`"value_loss":${metrics.value_loss}`));
  }
  await train(tinyConfig(), { out, workers: 1, onEvent });
  expect(reported).toEqual([true, true]);
  const ended = readFileSync(join(out, 'logs/custom/report.html'), 'utf8');
  expect([ended.includes('"match":{'), ended.includes('"reloadsUntil":')]).toEqual([true, false]);
});
