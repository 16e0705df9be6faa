// Limits that flags, config keys and library calls share.

export const MAX_ITERATIONS = 100_000;

export const MAX_MINUTES = 1_000_000;

export const MAX_WORKERS = 256;

export const MAX_GAMES = 100_000;

/** A search of this size holds about 250 MB of nodes. */
export const MAX_SIMULATIONS = 500_000;

/** The longest that a `cmd:` player may be given for an answer, in seconds. */
export const MAX_MOVE_TIME = 86_400;
export const MAX_SEED = Number.MAX_SAFE_INTEGER;

export const MAX_LINE_LENGTH = 65_536;
