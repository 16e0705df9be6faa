import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { parsePosition } from '../../src/env/notation.ts';
import { AVOIDS_LOSS } from '../../src/eval/solving.ts';
import { Pool, withPool } from '../../src/node/pool.ts';

test('a thread runs a task that has no name, and bad input comes back as bad input', async () => {
  const [won, lost] = ['2.8./ad.c/b31./.... 4', '2.8./ad.c/b31./.... -'].map((text) => parsePosition(text));
  await withPool(2, async (pool) => {
    const answers = [won, lost].map((position) => pool.run(AVOIDS_LOSS, { position, memoryMb: 8 }));
    expect(await Promise.all(answers)).toEqual([1, 0]);
    await expect(pool.run(AVOIDS_LOSS, { position: won, memoryMb: -1 })).rejects.toBeInstanceOf(InputError);
  });
});

test('a reply that is on its way when the pool closes is dropped, and crashes nothing', async () => {
  const task = { position: parsePosition('2.8./ad.c/b31./.... 4'), memoryMb: 8 };
  const pool = new Pool(1);
  await pool.run(AVOIDS_LOSS, task);
  const late = Promise.allSettled([pool.run(AVOIDS_LOSS, task)]);
  // The thread answers while this one is too busy to hear it.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await pool.close();
  expect(await late).toMatchObject([{ status: 'rejected' }]);
});

test('an absurd number of workers is refused', () => {
  expect(() => new Pool(100_000)).toThrow(/workers must be a whole number from 1 to 256/);
});
