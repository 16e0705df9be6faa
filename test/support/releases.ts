// Every file in fixtures/release-* was written by that release; never make one again.
// Release 0.2.0 reports itself as 0.1.0, so that is the version in its files.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch } from './cli.ts';

function fixturesOf(version) {
  const path = (...parts) => join(ROOT, 'test/fixtures', `release-${version}`, ...parts);
  const read = (...parts) => readFileSync(path(...parts), 'utf8');
  function copyOf(name) {
    const folder = scratch();
    cpSync(path(name), folder, { recursive: true });
    return folder;
  }
  return { version, path, read, json: (name) => JSON.parse(read(name)), copyOf };
}

export const V0_1 = fixturesOf('0.1.0');
export const V0_2 = fixturesOf('0.2.0');
export const V0_3 = fixturesOf('0.3.0');
