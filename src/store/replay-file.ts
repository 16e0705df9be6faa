// A run's replay buffer, as its checkpoints hold it.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../base/errors.ts';
import type { ModelInfo } from '../model/model.ts';
import { MANIFEST, readChecked, readManifest } from './checkpoint-files.ts';
import { readModel } from './models.ts';
import { parseRunName, readNamed } from './run-names.ts';

const REPLAY = 'replay.bin';

export interface StoredReplay {
  readonly info: ModelInfo;
  /** The run's config, as it was resolved when the checkpoint was written. */
  readonly config: object;
  /** Oldest first. */
  readonly samples: Int32Array;
}

function readFromCheckpoint(folder: string): StoredReplay {
  const manifest = readManifest<{ config: object }>(folder);
  if (!existsSync(join(folder, REPLAY)))
    throw new InputError(`${folder} has no replay buffer any more; name the run, ${dirname(folder)}, for its newest`);
  const bytes = readChecked(folder, manifest, REPLAY);
  // Only a small file is read into a pool of Node's, where it may not be aligned.
  const { buffer, byteOffset, length } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const samples = new Int32Array(buffer, byteOffset, length / 4);
  return { info: readModel(folder, manifest).info, config: manifest.details.config, samples };
}

/** `path` is a run's checkpoint folder (its newest buffer), RUN/latest, RUN/best or RUN/ITERATION. */
export function readReplay(path: string, warn: (message: string) => void): StoredReplay {
  const name = parseRunName(path, 'latest');
  if (!name && !existsSync(path))
    throw new InputError(`there is no run at ${path}; train one first, or give --solved N`);
  if (!name || ('folder' in name && !existsSync(join(name.folder, MANIFEST))))
    throw new InputError(`${path} is not a run's checkpoint folder, so it has no replay buffer`);
  return readNamed(name, readFromCheckpoint, warn);
}
