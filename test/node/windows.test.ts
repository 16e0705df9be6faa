// Windows' faults, injected.
import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../src/device/backend.ts';
import { writeAtomically } from '../../src/node/files.ts';
import { lockFolder } from '../../src/node/lock.ts';
import { readManifest, writeCheckpoint } from '../../src/store/checkpoint-files.ts';
import { scratch } from '../support/cli.ts';

function onWindows() {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => vi.restoreAllMocks());
}

// The library takes hold of `renameSync` as it loads.
const renames = await vi.hoisted(async () => {
  const { default: fs } = await import('node:fs');
  const [{ renameSync }, state] = [fs, { toRefuse: 0 }];
  fs.renameSync = (from, to) => {
    if (state.toRefuse-- > 0) throw Object.assign(new Error('resource busy'), { code: 'EBUSY' });
    renameSync(from, to);
  };
  return state;
});

function refuseRenames(times) {
  renames.toRefuse = times;
  onTestFinished(() => {
    renames.toRefuse = 0;
  });
}

test('a rename is tried again while its file is open, and in the end the old contents stay', () => {
  onWindows();
  const [log, checkpoint] = ['metrics.csv', '1'].map((name) => join(scratch(), name));
  refuseRenames(2);
  writeAtomically(log, 'first');
  refuseRenames(2);
  writeCheckpoint(checkpoint, { iteration: 1 }, {});
  expect(readManifest(checkpoint).details).toEqual({ iteration: 1 });
  refuseRenames(Infinity);
  expect(() => writeAtomically(log, 'second')).toThrow(/metrics\.csv: another program has it open/);
  expect(readFileSync(log, 'utf8')).toBe('first');
});

test('a binding that does not load points to WSL', async () => {
  onWindows();
  vi.spyOn(Module.prototype, 'require').mockImplementation(() => {
    throw new Error('The specified module could not be found.');
  });
  await expect(startBackend('native')).rejects.toThrow(/could not be found.*N-API.*WSL/);
});

test('a folder stays locked under another spelling of its path', async () => {
  const parent = scratch();
  const [lower, upper] = ['run', 'RUN'].map((name) => join(parent, name));
  mkdirSync(lower);
  onTestFinished(await lockFolder(lower));
  renameSync(lower, upper);
  await expect(lockFolder(upper)).rejects.toThrow(/already running/);
});
