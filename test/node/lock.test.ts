import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/node/hash.ts';
import { tryLock } from '../../src/node/lock.ts';

// CI runs this on the oldest Node and on the newest, which treat a shorter name differently.
test.runIf(process.platform === 'linux')("a lock's socket has the same name on every Node", async () => {
  const key = randomUUID();
  onTestFinished(await tryLock(key));
  const name = `@quarto-zero-${sha256(key).slice(0, 24)}`.padEnd(108, '@');
  expect(readFileSync('/proc/net/unix', 'utf8')).toContain(` ${name}\n`);
  expect(await tryLock(key)).toBeUndefined();
});
