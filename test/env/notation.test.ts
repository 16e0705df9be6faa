import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPosition, parsePosition } from '../../src/env/notation.ts';
import { parsePositionLine } from '../../src/env/reading/rows.ts';
import { formatRecord, parseRecord } from '../../src/env/record.ts';
import { formatSuiteLine, parseSuiteLine } from '../../src/env/suite.ts';
import { anyPositions, randomGames } from '../support/positions.ts';

test('positions and records survive being written and read', () => {
  fc.assert(
    fc.property(anyPositions, randomGames, (position, game) => {
      expect(parsePosition(formatPosition(position), position.rules)).toEqual(position);
      expect(parseRecord(formatRecord(game))).toEqual(game);
    }),
  );
});

test.each([
  '\uFEFF.B5./..../..E./.F8. 7\r',
  '.b5. .... ..e. .f8. 7',
  '.b5.......e..f8.7',
  '  .b5. / .... / ..e. / .f8.   7',
  '.b5./…./..e./.f8. 7',
])('%j reads like a clean position', (text) => {
  expect(formatPosition(parsePositionLine(text, 'standard'))).toBe('.b5./..../..e./.f8. 7');
});

test('the dash may be left out', () => {
  expect(formatPosition(parsePosition('.b5./..../..e./.f8.'))).toBe('.b5./..../..e./.f8. -');
});

test.each([
  ['.b5./..../..e./.f8. b', /piece b appears twice/],
  ['.b5./..../..x./.f8. 7', /"x" in .* is not a piece/],
  ['.b5./.../..e./.f8. 7', /not four rows of four cells/],
  ['1357/..../..../.... -', /game is over.*a1 b1 c1 d1 are all tall and solid/],
  ['1357/..../..../.... 2', /no piece can be in hand/],
  ['1357/0246/..../.... -', /over before its last winning line/],
])('%s is refused with the cause', (text, cause) => {
  expect(() => parsePositionLine(text, 'standard')).toThrow(cause);
});

test('records of version 1 stay readable', () => {
  const record = parseRecord('v1 advanced .b5./..../..e./.f8. 7 | a1 0 D4');
  expect(record).toEqual({ start: parsePosition('.b5./..../..e./.f8. 7', 'advanced'), actions: [16, 0, 31] });
  expect(parseRecord('7 b2 c a1').actions).toEqual([7, 21, 12, 16]);
});

test.each([
  ['7 b2 7', /move 3 .*already on the board/],
  ['7 b2 c b2', /move 4 .*taken/],
  ['7 e5', /move 2 .*neither a piece/],
  ['v2 standard ..../..../..../.... - | 7', /unknown record version "v2"/],
])('the record %s is refused with the cause', (text, cause) => {
  expect(() => parseRecord(text)).toThrow(cause);
});

test('a suite line must mark exactly the legal actions', () => {
  const line = `0.../..../..../.... -\t.${'D'.repeat(15)}${'.'.repeat(16)}`;
  expect(formatSuiteLine(parseSuiteLine(line.toLowerCase(), 'standard'))).toBe(line);
  expect(() => parseSuiteLine(line.replace('\t.', '\tW'), 'standard')).toThrow(/action 0 .* is illegal/);
  expect(() => parseSuiteLine(line.slice(0, -1), 'standard')).toThrow(/32 marks/);
});
