export const DEFAULT_SEED = 1;
export const DEFAULT_GAMES = 100;
export const DEFAULT_OPENING = 4;
export const DEFAULT_SIMULATIONS = 200;
export const LADDER = ['random', 'safe', 'minimax:2', 'minimax:4', 'perfect'] as const;
/** Result pages show these beside a player: chance, looking ahead, and a search with nothing learned. */
export const BASELINES = ['safe', 'minimax:4', 'mcts:200'] as const;

export const DEFAULT_MOVE_TIME = 10;
