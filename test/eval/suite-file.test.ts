import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatSuiteLine, phaseOf } from '../../src/env/suite.ts';
import { shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { openSuite } from '../../src/eval/accuracy/suite-file.ts';
import { scratch } from '../support/cli.ts';

const suite = join(scratch(), 'suite.tsv');

function save(rules, phase, ...headers) {
  const solved = shippedSuite(rules, 'test').filter(({ position }) => phaseOf(position) === phase);
  writeFileSync(suite, [...headers, ...solved.slice(0, 8).map(formatSuiteLine)].join('\r\n'));
}

test.each(['# rules: advanced', '"# Rules: Advanced";;', 'Advanced rules'])(
  'the header %s sets the rules, and refuses others',
  (header) => {
    save('advanced', 'late', header);
    expect(openSuite({ suite }).rules).toBe('advanced');
    expect(() => openSuite({ suite }).positionsUnder('standard')).toThrow('has the advanced rules');
  },
);

test('two suites of different rules cannot be joined', () => {
  save(
    'advanced',
    'late',
    '# rules: standard',
    formatSuiteLine(shippedSuite('standard', 'test')[0]),
    '# rules: advanced',
  );
  expect(() => openSuite({ suite })).toThrow('both rules');
});

test('a header does not vouch for the positions above it', () => {
  save('advanced', 'late');
  appendFileSync(suite, `\n# rules: standard\n${formatSuiteLine(shippedSuite('standard', 'test')[0])}`);
  expect(() => openSuite({ suite }).positionsUnder('standard')).toThrow('wrong under the standard');
});

test.each(['early', 'late'])('%s positions without a header are refused under the wrong rules', (phase) => {
  save('advanced', phase);
  expect(openSuite({ suite }).positionsUnder('advanced')).toHaveLength(8);
  expect(() => openSuite({ suite }).positionsUnder('standard')).toThrow(/wrong under the standard.*--rules advanced/);
});
