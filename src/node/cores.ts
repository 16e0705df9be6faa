import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

function wordsOf(path: string): string[] {
  try {
    return readFileSync(path, 'utf8').trim().split(/\s+/);
  } catch {
    // Another system, or another version of cgroups.
    return [];
  }
}

/** A cgroup's CPU quota in cores. It is NaN or negative where there is no limit. */
function quotaIn(folder: string): number {
  const [quota, period] = ['cpu.max', 'cpu.cfs_quota_us', 'cpu.cfs_period_us'].flatMap((name) =>
    wordsOf(posix.join(folder, name)),
  );
  return Number(quota) / Number(period);
}

/** The cores that this process may use. On Node 20, `availableParallelism` overlooks a container's quota. */
export function usableCores(root = '/', cores: number = availableParallelism()): number {
  const folders = wordsOf(posix.join(root, 'proc/self/cgroup')).flatMap((line) => {
    const [, controllers, group = ''] = line.split(':');
    if (controllers !== '' && !controllers?.split(',').includes('cpu')) return [];
    // The limit of any group above holds too.
    const steps = group.split('/');
    return steps.map((_, depth) => posix.join(root, 'sys/fs/cgroup', controllers, ...steps.slice(0, depth + 1)));
  });
  const quotas = folders.map(quotaIn).filter((quota) => quota > 0);
  return Math.min(cores, ...quotas.map(Math.ceil));
}
