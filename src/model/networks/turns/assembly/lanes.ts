// Eight positions side by side, one in each 16-bit lane, as the generated features read them.

export const LANES: usize = 8;
const MOST_LINES: usize = 19;

// Places within a thread's own memory.
export const EMPTY_CELLS: usize = 0;
export const PIECES_LEFT: usize = 16;
/** A vector for each line: the traits that all its pieces have. */
export const SHARED_TRAITS: usize = 32;
export const TABLES: usize = SHARED_TRAITS + 16 * MOST_LINES;
