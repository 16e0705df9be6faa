import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOrder } from '../../src/node/in-order.ts';

test('results come in order up to a failure, with no more jobs than lanes at a time', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(6)), fc.integer({ min: 1, max: 4 }), fc.nat(15), async (delays, lanes, bad) => {
      const busy = new Set();
      const results = [];
      async function work(index) {
        expect(busy.add(index).size).toBeLessThanOrEqual(lanes);
        for (let turn = 0; turn < delays[index]; turn++) await setImmediate();
        busy.delete(index);
        if (index === bad) throw new Error('failed');
        return index;
      }
      try {
        for await (const result of inOrder(delays.keys(), lanes, work)) results.push(result);
      } catch (error) {
        results.push(error.message);
      }
      expect(results).toEqual([...delays.keys()].slice(0, bad + 1).map((index) => (index === bad ? 'failed' : index)));
    }),
  ));

test('it reads only a little ahead of a slow input', async () => {
  let read = 0;
  function* endless() {
    for (;;) yield read++;
  }
  const results = inOrder(endless(), 2, async (index) => index || setImmediate(index))[Symbol.asyncIterator]();
  expect((await results.next()).value).toBe(0);
  await results.return();
  expect(read).toBeLessThan(20);
});
