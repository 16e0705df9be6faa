// A command that worked in a release gives the same settings today. Newer keys may stand beside them.
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { learningDifferences } from '../../src/config/differences.ts';
import { loadConfig } from '../../src/config/load.ts';
import { ROOT } from '../support/cli.ts';
import { V0_1, V0_2 } from '../support/releases.ts';

test.each(Object.entries(V0_1.json('configs.json')))('a 0.1.0 run of %s keeps its settings', (name, stored) => {
  const { config } = loadConfig(name, [], () => stored.network.type);
  expect([learningDifferences(stored, config), config.iterations]).toEqual([[], stored.iterations]);
});

/** The fixture has ROOT for the package's folder, and CWD for the one that the command ran in. */
function withRealPaths(_key, value) {
  const [, base, path] = /^(ROOT|CWD)\/(.*)/.exec(value) ?? [];
  return base ? resolve(base === 'ROOT' ? ROOT : '.', path) : value;
}

for (const { source, set, earlier, name, config } of JSON.parse(V0_2.read('settings.json'), withRealPaths)) {
  const overrides = Object.entries(set).map(([path, value]) => ({ path, value, origin: '--set' }));
  const command = ['train', source, ...overrides.map(({ path, value }) => `--set ${path}=${value}`)].join(' ');
  test(`${command}${earlier ? `, resuming a ${earlier} run,` : ''} has the settings of 0.2.0`, () => {
    const given = source.endsWith('.yaml') ? join(ROOT, source) : source;
    expect(loadConfig(given, overrides, () => earlier)).toMatchObject({ name, config });
  });
}
