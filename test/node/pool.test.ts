import { expect, test } from 'vitest';
import { InputError } from '../../src/env/errors.ts';
import { parseRules } from '../../src/env/rules.ts';
import { Pool, withPool } from '../../src/node/pool.ts';

const task = { module: new URL('../../src/env/rules.ts', import.meta.url).href, run: parseRules };

test('a thread runs a task, and bad input comes back as bad input', async () => {
  await withPool(2, async (pool) => {
    expect(await pool.run(task, 'Advanced')).toBe('advanced');
    await expect(pool.run(task, 'chess')).rejects.toBeInstanceOf(InputError);
  });
});

test('an absurd number of workers is refused', () => {
  expect(() => new Pool(100_000)).toThrow(/workers must be a whole number from 1 to 256/);
});
