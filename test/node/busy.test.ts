import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startTiming, waiting } from '../../src/node/busy.ts';

test('a thread is busy while it works, and not while it awaits or is blocked', async () => {
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  await setTimeout();
  const endTiming = startTiming();
  block();
  waiting(block);
  await setTimeout(200);
  const { start, end, busy } = endTiming();
  expect(busy).toBeGreaterThan(190);
  expect(end - start - busy).toBeGreaterThan(250);
});
