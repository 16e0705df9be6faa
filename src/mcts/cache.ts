import { STATE_WORDS } from '../env/packed.ts';

const SLOT_BITS = 13;

function slotOf(states: Int32Array, at: number): number {
  const mixed = Math.imul(Math.imul(states[at], 0x2c1b3c6d) ^ states[at + 1], 0x297a2d39) ^ states[at + 2];
  return Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b) >>> (32 - SLOT_BITS);
}

/** Recent rows by exact state, so that a hit has the bits that evaluating again would give. */
export class EvaluationCache {
  readonly #rows: Float32Array;
  readonly #states = new Int32Array(STATE_WORDS << SLOT_BITS).fill(-1);

  constructor(private readonly rowSize: number) {
    this.#rows = new Float32Array(rowSize << SLOT_BITS);
  }

  find(state: Int32Array): Float32Array | undefined {
    const slot = slotOf(state, 0);
    for (let word = 0; word < STATE_WORDS; word++) {
      if (this.#states[slot * STATE_WORDS + word] !== state[word]) return undefined;
    }
    return this.#rows.subarray(slot * this.rowSize, (slot + 1) * this.rowSize);
  }

  store(states: Int32Array, rows: Float32Array): void {
    const { rowSize } = this;
    for (let index = 0; index * STATE_WORDS < states.length; index++) {
      const slot = slotOf(states, index * STATE_WORDS);
      for (let word = 0; word < STATE_WORDS; word++)
        this.#states[slot * STATE_WORDS + word] = states[index * STATE_WORDS + word];
      for (let at = 0; at < rowSize; at++) this.#rows[slot * rowSize + at] = rows[index * rowSize + at];
    }
  }
}
