// The networks that search with PUCT have defaults of their own: they are slower, and learn from fewer samples.
// These were the only defaults while `pair` was the default network, so the runs of that time resume with them.

export const PUCT_DEFAULTS: Readonly<Record<string, number | boolean>> = {
  iterations: 60,
  'network.width': 32,
  'search.simulations': 100,
  'search.transpositions': true,
  'selfPlay.games': 1500,
  'selfPlay.gamesPerJob': 25,
  'selfPlay.emptyBoardShare': 0.01,
  'selfPlay.minOpening': 11,
  'selfPlay.maxOpening': 16,
  'replay.capacity': 400_000,
  'training.reuse': 2.5,
  'training.batchSize': 512,
  'training.learningRate': 0.004,
  'training.scheduleIterations': 60,
  'training.weightDecay': 0.02,
  'training.averagingSteps': 100,
  'arena.games': 40,
};

/** The keys that only those networks read. */
export const PUCT_KEYS: readonly string[] = [
  'search.exploration',
  'search.pruneUnsafe',
  'search.proofs',
  'search.backup',
  'targets.policy',
  'targets.outcomeShare',
  'targets.innerVisits',
  'training.shards',
  'training.actionValueWeight',
];
