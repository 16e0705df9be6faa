// Apart from the code that uses them, so that `--help` can show them without loading it.
export const DEFAULT_SEED = 1;
export const DEFAULT_GAMES = 100;
export const MAX_GAMES = 100_000;
export const DEFAULT_OPENING = 4;
export const DEFAULT_SIMULATIONS = 200;
export const LADDER = ['random', 'safe', 'minimax:2', 'minimax:4', 'perfect'] as const;
