import { rmSync, statSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { sha256 } from './hash.ts';

const ABSTRACT_NAME_BYTES = 108;

/** Names a file or a folder by device and inode. Where letter case is ignored, even its real path has many spellings. */
export function inodeOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}/${ino}`;
}

function addressOf(key: string): string {
  const name = `quarto-zero-${sha256(key).slice(0, 24)}`;
  // Node 20 pads an abstract socket's name to its full length and later versions do not, so all get it padded.
  if (process.platform === 'linux') return `\0${name}`.padEnd(ABSTRACT_NAME_BYTES, '\0');
  return process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : join(tmpdir(), name);
}

/** Listens at the address, and gives `undefined` if it is taken. */
function listen(address: string): Promise<Server | undefined> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(undefined) : reject(error),
    );
    server.listen(address, () => resolve(server));
  });
}

function isAnswered(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(address, () => resolve(!!socket.destroy())).on('error', () => resolve(false));
  });
}

/**
 * Gives the release, or `undefined` if some process on this machine has the lock. It is a local socket, since the
 * system frees that the moment its process dies: a run resumes at once after kill -9.
 */
export async function tryLock(key: string): Promise<(() => void) | undefined> {
  const address = addressOf(key);
  let server = await listen(address);
  // Where a socket is a file, a killed process leaves it behind.
  if (!server && address.startsWith(tmpdir()) && !(await isAnswered(address))) {
    rmSync(address, { force: true });
    server = await listen(address);
  }
  return server && (() => server.close());
}

/** Keeps a second trainer out of a folder, and gives the release. */
export async function lockFolder(folder: string): Promise<() => void> {
  const unlock = await tryLock(inodeOf(folder));
  if (!unlock) throw new InputError(`another trainer is already running in ${folder}; stop it, or use another --name`);
  return unlock;
}
