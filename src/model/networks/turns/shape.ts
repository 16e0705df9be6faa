// The sizes that the graph and the kernel share; assembly/layers.ts repeats them.

/** Floats in each hidden layer. */
export const HIDDEN = 32;
/** Each stage of the game has layers of its own, after an embedding that all share. */
export const STAGES = 10;
/** With this many empty cells or fewer, a position is in stage 0. */
export const STAGE_0_CELLS = 4;
