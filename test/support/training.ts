import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A run whose iterations take a few hundredths of a second. */
export function tinyConfig(changes = {}) {
  const config = {
    iterations: 2,
    network: { width: 32, depth: 1 },
    search: { simulations: 20 },
    selfPlay: { games: 12, gamesPerJob: 5 },
    replay: { capacity: 150 },
    training: { batchSize: 32, reuse: 1, scheduleIterations: 3, weightDecay: 0.02, averagingSteps: 100 },
    arena: { baseline: 'safe', games: 2, simulations: 5, searchPositions: 3, policyPositions: 30, closingGames: 2 },
  };
  for (const [key, value] of Object.entries(changes))
    config[key] = typeof value === 'object' ? { ...config[key], ...value } : value;
  if (config.network.type) config.training.shards ??= 3;
  return config;
}

export function weightsOf(out, name, iteration) {
  return readFileSync(join(out, 'checkpoints', name, String(iteration), 'weights.bin')).toString('base64');
}

export function loggedIterations(out, name) {
  const [, ...rows] = readFileSync(join(out, 'logs', name, 'metrics.csv'), 'utf8')
    .trim()
    .split('\n');
  return rows.map((row) => Number(row.split(',')[0]));
}
