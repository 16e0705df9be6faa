import { requireInteger } from '../base/errors.ts';
import { compileWasm } from '../base/webassembly.ts';
import { maskOf, pack, STATE_WORDS } from '../env/packed.ts';
import type { Position } from '../env/position.ts';
import { LINES, type Rules } from '../env/rules.ts';
import { boardSymmetries } from '../env/symmetry.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

/** See assembly/index.ts. */
interface Exports {
  allocate(megabytes: number): number;
  clearLines(): void;
  addLine(cells: number): void;
  setImage(symmetry: number, cell: number, image: number): void;
  reaches(low: number, high: number, rest: number, target: number, horizon: number): number;
}

let compiled: WebAssembly.Module | undefined;

/** The WebAssembly search and its table. The table changes how long an answer takes, never the answer. */
export class SolverEngine {
  readonly #search: Exports;
  readonly #state = new Int32Array(STATE_WORDS);
  #rules: Rules | undefined;

  constructor(memoryMb: number) {
    requireInteger('memoryMb', memoryMb, 1, 2 ** 20);
    compiled ??= compileWasm(WASM_BASE64);
    this.#search = new WebAssembly.Instance(compiled).exports as unknown as Exports;
    if (!this.#search.allocate(memoryMb)) throw new Error(`cannot get ${memoryMb} MB of memory for the solver`);
  }

  /**
   * Whether the side to act in an unfinished position can force a score of at least `target`. With a `horizon`, the
   * last placement seen is the one made with that many cells empty, and the evaluation function scores the rest.
   */
  reaches(position: Position, target: number, horizon = 0): boolean {
    if (position.rules !== this.#rules) this.#useRules(position.rules);
    const state = pack(position, this.#state);
    return this.#search.reaches(state[0], state[1], state[2], target, horizon) !== 0;
  }

  #useRules(rules: Rules): void {
    this.#search.clearLines();
    for (const line of LINES[rules]) this.#search.addLine(maskOf(line));
    for (const [symmetry, images] of boardSymmetries(rules).entries()) {
      for (const [cell, image] of images.entries()) this.#search.setImage(symmetry, cell, image);
    }
    this.#rules = rules;
  }
}
