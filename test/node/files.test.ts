import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readPositions } from '../../src/cli/position-input.ts';
import { formatPosition } from '../../src/env/notation.ts';
import { formatCsv, readCsv } from '../../src/node/csv.ts';
import { readText } from '../../src/node/files.ts';
import { LineSplitter } from '../../src/node/lines.ts';
import { scratch } from '../support/cli.ts';

const path = join(scratch(), 'saved.txt');
function saved(data) {
  writeFileSync(path, data);
  return path;
}

describe('CSV', () => {
  test('a run named =1+1 stays text, and -0.5 stays a number', () => {
    const rows = [{ name: '=1+1', value: -0.5 }, { name: '@a', value: '-0.5' }, { name: '-a', value: NaN }, {}];
    expect(formatCsv(['name', 'value'], rows)).toBe("name,value\n'=1+1,-0.5\n'@a,-0.5\n'-a,\n,\n");
  });

  test('a table without rows has its header', () => {
    expect(formatCsv(['a', 'b'], [])).toBe('a,b\n');
  });

  test('text and numbers are read back as they were written', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1=+-@",;\né') });
    fc.assert(
      fc.property(text, fc.double({ noNaN: true, noDefaultInfinity: true }), (name, value) => {
        const read = readCsv(saved(formatCsv(['name', 'value'], [{ name, value }])));
        expect(read).toEqual([{ name, value: String(value) }]);
      }),
    );
  });

  test.each([
    ['a byte-order mark, CRLF and blank lines', '\ufeffrun,loss\r\n\r\nx,0.5\r\n,\r\n'],
    ['semicolons and decimal commas', 'sep=;\nRun;Loss\nx;0,5\n'],
    ['UTF-16 and tabs', Buffer.from('\ufeffrun\tloss\nx\t0.5\n', 'utf16le')],
    ['quotes, spaces and no last line end', '"run", "loss"\n"x", 0.5'],
    ['a cut last line', 'run,loss\nx,0.5\ny'],
  ])('a file with %s reads like a clean one', (_, data) => {
    expect(readCsv(saved(data))).toEqual([{ run: 'x', loss: '0.5' }]);
  });

  test('beside decimal commas, a point separates thousands', () => {
    expect(readCsv(saved('Games;Value Loss\n1.800;0,125\n'))).toEqual([{ games: '1800', value_loss: '0.125' }]);
  });

  test.each([
    ['a note that looks like a decimal comma', 'games;loss;note\n1800;1.467;seeds 1,2\n2000;0.5;1,2\n'],
    ['a title and a comment', 'Run "a", seed 1\n\ngames,loss\n1800,1.467\n# resumed, later\n2000,0.5\n'],
    ['decimal commas in quoted cells', 'Games,Loss\n1800,"1,467"\n2000,"0,5"\n'],
    ['commas between thousands', 'games\tloss\n1,800\t1.467\n2,000\t0.5\n'],
    ['spaces between thousands', 'games;loss\n1 800;1,467\n2\u00a0000;0,5\n'],
    ['its header twice', 'games,loss\n1800,1.467\ngames,loss\n2000,0.5\n'],
  ])('numbers keep their values in a table with %s', (_, data) => {
    expect(readCsv(saved(data), ['games', 'loss'])).toMatchObject([
      { games: '1800', loss: '1.467' },
      { games: '2000', loss: '0.5' },
    ]);
  });

  test.each([
    ['games;loss\n1;1.467\n2;0,5\n3;0.25\n', /:2: cannot tell whether "1.467" has thousands or decimals/],
    ['games;loss\n1,800;2\n', /:2: cannot tell whether "1,800"/],
    ['games,loss,Loss\n1,2,3\n', /two columns are named "loss"/],
    ['a,b\n1,2\n', /no line names the column "games"/],
  ])('the table %j is refused with the cause', (data, cause) => {
    expect(() => readCsv(saved(data), ['games', 'loss'])).toThrow(cause);
  });

  test('a line with too many values is refused by its number', () => {
    expect(() => readCsv(saved('run,loss\nx,1\ny,0,5\n'))).toThrow(/saved\.txt:3: 3 values under 2 columns/);
  });
});

test('text past the limits is refused, also from a device that has no size', () => {
  expect(() => readText('/dev/zero', 1)).toThrow(/larger than 1 MB/);
  expect(() => readText(saved('\r'.repeat(6e6)))).toThrow(/more than 5000000 lines/);
});

test('a character and a line end may each be cut between two chunks', () => {
  const [bytes, splitter] = [Buffer.from('é\r\n7'), new LineSplitter()];
  expect([...bytes].flatMap((byte) => splitter.take(Buffer.of(byte)))).toEqual(['é']);
  expect(splitter.rest).toBe('7');
});

describe('positions', () => {
  const LINES = ['.b5./..../..e./.f8. 7', '..../..../..../.... -'];

  async function read(input, found = []) {
    for await (const position of readPositions({ rules: 'standard', ...input })) found.push(formatPosition(position));
    return found;
  }

  test.each([
    ['a byte-order mark, capitals and CRLF', `\ufeff${LINES.join('\r\n\r\n').toUpperCase()}\r\n`],
    ['lone carriage returns and notes after tabs', `${LINES[0]}\tnote\r${LINES[1]}\t7`],
    ['little-endian UTF-16', Buffer.from(`\ufeff${LINES.join('\r\n')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${LINES.join('\n')}`, 'utf16le').swap16()],
  ])('a file with %s reads like a clean one', async (_, data) => {
    expect(await read({ file: saved(data) })).toEqual(LINES);
  });

  test('a bad line is named after the earlier ones are out, however the file is cut into chunks', async () => {
    const found = [];
    const file = saved(`${LINES[0]}${'\r\n'.repeat(70_000)}nonsense\r\n${LINES[1]}`);
    await expect(read({ file }, found)).rejects.toThrow(/saved\.txt:70001: /);
    expect(found).toEqual([LINES[0]]);
  });

  test('an endless line, a missing file, an empty position and two sources at once are refused', async () => {
    await expect(read({ file: saved('.'.repeat(1e6)) })).rejects.toThrow(/:1: the line is longer than/);
    await expect(read({ file: `${path}.gone` })).rejects.toThrow(/cannot read .*gone: no such file/);
    await expect(read({ position: '' })).rejects.toThrow(/is not four rows/);
    await expect(read({ position: LINES[0], file: path })).rejects.toThrow(/not both/);
  });
});
