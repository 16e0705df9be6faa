import { writeFileSync } from 'node:fs';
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

test.each(['# rules: advanced', '"# Rules: Advanced";;'])(
  'the header %s sets the rules, and refuses others',
  (header) => {
    save('advanced', 'late', header);
    expect(openSuite({ suite }).rules).toBe('advanced');
    expect(() => openSuite({ suite, rules: 'standard' })).toThrow('are for the advanced rules, not the standard ones');
  },
);

test('two suites of different rules cannot be joined', () => {
  save('advanced', 'late', '# rules: advanced', '# rules: standard');
  expect(() => openSuite({ suite })).toThrow('both rules');
});

test.each(['early', 'late'])('%s positions without a header are refused under the wrong rules', (phase) => {
  save('advanced', phase);
  expect(openSuite({ suite }).positionsUnder('advanced')).toHaveLength(8);
  expect(() => openSuite({ suite }).positionsUnder('standard')).toThrow(/wrong under the standard.*--rules advanced/);
});
