import { pack, packedEmptyCells, packedHand, packedPiece, STATE_WORDS } from './packed.ts';
import { NONE, type Position, requirePosition } from './position.ts';

/** Stored with every model, so that a later encoding cannot be mistaken for this one. */
export const ENCODING = 'planes-8x4x4-v1';
export const STATE_SHAPE = [8, 4, 4] as const;
const STATE_SIZE = 128;

const POOL_PLANE = 4 * 16;
const HAND_PLANE = 5 * 16;
const PLACING_PLANE = 6 * 16;
const SIDE_PLANE = 7 * 16;

/** The [count, 8, 4, 4] tensor of packed states. */
export function encodeStates(states: Int32Array, count: number): Float32Array {
  const tensor = new Float32Array(count * STATE_SIZE);
  for (let index = 0; index < count; index++) {
    const at = index * STATE_WORDS;
    const planes = tensor.subarray(index * STATE_SIZE, (index + 1) * STATE_SIZE);
    planes.fill(1, POOL_PLANE, HAND_PLANE);
    for (let cell = 0; cell < 16; cell++) {
      const piece = packedPiece(states, at, cell);
      if (piece === NONE) continue;
      for (let bit = 0; bit < 4; bit++) planes[16 * bit + cell] = (piece >> bit) & 1 ? 1 : -1;
      planes[POOL_PLANE + piece] = 0;
    }
    const hand = packedHand(states, at);
    if (hand !== NONE) {
      planes[POOL_PLANE + hand] = 0;
      planes[HAND_PLANE + hand] = 1;
      planes.fill(1, PLACING_PLANE, SIDE_PLANE);
    }
    const gives = 16 - packedEmptyCells(states, at) + (hand === NONE ? 0 : 1);
    planes.fill(gives % 2, SIDE_PLANE);
  }
  return tensor;
}

/** The packed states of such a tensor. */
export function decodeStates(tensor: Float32Array): Int32Array {
  const states = new Int32Array((tensor.length / STATE_SIZE) * STATE_WORDS);
  for (let from = 0, at = 0; at < states.length; from += STATE_SIZE, at += STATE_WORDS) {
    for (let cell = 0; cell < 16; cell++) {
      if (tensor[from + HAND_PLANE + cell] !== 0) states[at + 2] |= (cell + 1) << 16;
      if (tensor[from + cell] === 0) continue;
      states[at + 2] |= 1 << cell;
      for (let bit = 0; bit < 4; bit++)
        states[at + (cell >> 3)] |= Number(tensor[from + 16 * bit + cell] > 0) << (4 * (cell & 7) + bit);
    }
  }
  return states;
}

/** The 8x4x4 state tensor, flat. */
export function encode(position: Position): Float32Array {
  return encodeStates(pack(requirePosition(position)), 1);
}
