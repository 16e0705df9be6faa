// Windows' faults, injected.
import fs, { mkdirSync, readFileSync, renameSync } from 'node:fs';
import Module, { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../src/device/backend.ts';
import { writeAtomically } from '../../src/node/files.ts';
import { lockFolder } from '../../src/node/lock.ts';
import { readManifest, writeCheckpoint } from '../../src/store/checkpoint-files.ts';
import { scratch } from '../support/cli.ts';

function onWindows() {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
}

function refuseRenames(times) {
  const spy = vi.spyOn(fs, 'renameSync');
  for (let time = 0; time < times; time++) {
    spy.mockImplementationOnce(() => {
      throw Object.assign(new Error('resource busy'), { code: 'EBUSY' });
    });
  }
  syncBuiltinESMExports();
}

test('a rename is tried again while its file is open, and in the end the old contents stay', () => {
  onWindows();
  const [log, checkpoint] = ['metrics.csv', '1'].map((name) => join(scratch(), name));
  refuseRenames(2);
  writeAtomically(log, 'first');
  refuseRenames(2);
  writeCheckpoint(checkpoint, { iteration: 1 }, {});
  expect(readManifest(checkpoint).details).toEqual({ iteration: 1 });
  refuseRenames(20);
  expect(() => writeAtomically(log, 'second')).toThrow(/metrics\.csv: another program has it open/);
  expect(readFileSync(log, 'utf8')).toBe('first');
});

test('a binding that does not load points to WSL', async () => {
  onWindows();
  vi.spyOn(Module.prototype, 'require').mockImplementation(() => {
    throw new Error('The specified module could not be found.');
  });
  await expect(startBackend('gpu')).rejects.toThrow(/could not be found.*\n.*N-API.*WSL/);
});

test('a folder stays locked under another spelling of its path', async () => {
  const parent = scratch();
  const [lower, upper] = ['run', 'RUN'].map((name) => join(parent, name));
  mkdirSync(lower);
  onTestFinished(await lockFolder(lower));
  renameSync(lower, upper);
  await expect(lockFolder(upper)).rejects.toThrow(/already running/);
});
