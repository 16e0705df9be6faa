// Runs a user's shell command so that nothing it starts outlives us.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';

const WINDOWS = process.platform === 'win32';
/** How long to wait for the watcher, which the command may have suspended. */
const WATCHER_MS = 5000;

/**
 * Runs "$1" beside a watcher that kills all it started when descriptor 3 closes. The system closes that however
 * we end, so not even `kill -9` leaves a program behind. A child may have left the process group, as under `timeout`,
 * so it is found by descent; if it is an orphan too, then on Linux by the mark "$2" that it inherited.
 */
const WATCHED = `
family() { for child in $(pgrep -P "$1"); do echo "$child"; family "$child"; done; }
marked() { grep -lsF "QUARTO_PROGRAM=$1" /proc/[0-9]*/environ | cut -d / -f 3; }
( (trap '' HUP INT TERM; read _ <&3; kill -s KILL $(family $$) $(marked "$2") 0) </dev/null >/dev/null 2>&1 & )
QUARTO_PROGRAM=$2 exec /bin/sh -c "$1" 3<&-`;

/** Starts a command with pipes for its input and output, and with our standard error. */
export function startShell(command: string, variables: Readonly<Record<string, string>>): ChildProcess {
  const env = { ...process.env, ...variables };
  return WINDOWS
    ? spawn(command, { env, shell: true, stdio: ['pipe', 'pipe', 'inherit'] })
    : spawn('/bin/sh', ['-c', WATCHED, 'sh', command, randomUUID()], {
        env,
        detached: true,
        stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
      });
}

function dismiss(watcher: Duplex): Promise<void> {
  return new Promise((resolve) => {
    if (watcher.destroyed) return resolve();
    const timer = setTimeout(() => watcher.destroy(), WATCHER_MS);
    watcher.on('error', () => {});
    watcher.on('close', () => resolve(clearTimeout(timer)));
    watcher.resume().end();
  });
}

export async function killShell({ pid, stdio }: ChildProcess): Promise<void> {
  if (pid === undefined) return;
  if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else {
    await dismiss(stdio[3] as Duplex);
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The watcher has done it, unless the command killed the watcher.
    }
  }
  for (const stream of stdio) stream?.destroy();
}
