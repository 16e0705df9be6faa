import { packedEmptyCells, STATE_WORDS } from '../../env/packed.ts';
import type { Nodes } from '../nodes.ts';

const OPENING_EMPTY_CELLS = 11;
const OPENING_WIN_WEIGHT = 0.1;

/** What a chance of a win counts for at a node, beside the same chance of a loss. */
export type WinWeight = (nodes: Nodes, node: number) => number;

export const EVEN: WinWeight = () => 1;

/**
 * In the opening the search cannot see to the end, so a fair chance of a win mostly means a sharp draw, and sharp
 * draws are where games are lost. A likely win still outweighs the small risks between which it chooses.
 */
export const CAREFUL_OPENING: WinWeight = (nodes, node) =>
  packedEmptyCells(nodes.states, node * STATE_WORDS) >= OPENING_EMPTY_CELLS ? OPENING_WIN_WEIGHT : 1;
