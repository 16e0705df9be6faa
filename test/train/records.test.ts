import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRecord, resultOf } from '../../src/env/record.ts';
import { readLines } from '../../src/node/files.ts';
import { train } from '../../src/train/train.ts';
import { scratch } from '../support/cli.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

test.each(['turns', 'resnet'])('self-play games of %s are saved as whole records, and change nothing', async (type) => {
  const out = scratch();
  const run = (name, iterations, saveRecords) =>
    train(tinyConfig({ rules: 'advanced', iterations, network: { type }, selfPlay: { saveRecords } }), {
      out,
      name,
      workers: 1,
    });
  const plain = await run('plain', 2, false);
  await run('saved', 1, false);
  const { logs } = await run('saved', 2, true);
  expect(weightsOf(out, 'saved', 2)).toBe(weightsOf(out, 'plain', 2));
  expect([existsSync(join(plain.logs, 'games')), readdirSync(join(logs, 'games'))]).toEqual([false, ['2.txt']]);
  const records = readLines(join(logs, 'games/2.txt'), (line) => parseRecord(line));
  expect(new Set(records.map((record) => JSON.stringify(record))).size).toBe(12);
  for (const record of records)
    expect([record.start.rules, resultOf(record) !== undefined]).toEqual(['advanced', true]);
});
