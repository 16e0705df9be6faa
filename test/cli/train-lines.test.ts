import { expect, test } from 'vitest';
import { secondsLeft } from '../../src/cli/train-lines.ts';

const endingAt = (...ends) => ends.map((seconds) => ({ seconds }));

test.each([
  ['a short first iteration tells nothing', [8], 0, undefined],
  ['a long one does', [100], 0, 900],
  ['the slow start is soon forgotten', [8, 14, 18], 0, 28],
  ['one slow iteration changes nothing', [8, 12, 16, 40], 0, 24],
  ['the clock may end the run first', [8, 12, 16], 0.5, 14],
])('the time left of 10 iterations: %s', (_, ends, minutes, left) => {
  expect(secondsLeft(endingAt(...ends), { iterations: 10, minutes })).toBe(left);
});
