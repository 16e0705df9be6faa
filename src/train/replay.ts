import type { Random } from '../base/random.ts';
import { joinSamples, SAMPLE_BYTES, SAMPLE_WORDS } from '../model/sample.ts';
import type { ReplayView } from '../model/sampling.ts';
import { drawInto } from '../model/sampling.ts';

/** The newest samples, in a ring of fixed size. */
export class Replay {
  readonly #words: Int32Array;
  /** Both in words. */
  #oldest = 0;
  #length = 0;

  constructor(capacity: number) {
    this.#words = new Int32Array(new SharedArrayBuffer(capacity * SAMPLE_BYTES));
  }

  get size(): number {
    return this.#length / SAMPLE_WORDS;
  }

  clear(): void {
    this.#oldest = this.#length = 0;
  }

  /** The buffer grows by `growth` times the new samples, as far as it can, and the oldest make way for the rest. */
  add(samples: Int32Array, growth = 1): void {
    const room = this.#words.length;
    const newest = samples.subarray(Math.max(0, samples.length - room));
    const end = (this.#oldest + this.#length) % room;
    this.#words.set(newest.subarray(0, room - end), end);
    this.#words.set(newest.subarray(room - end));
    const grown = this.#length + SAMPLE_WORDS * Math.ceil((growth * newest.length) / SAMPLE_WORDS);
    this.#length = Math.min(room, Math.max(grown, newest.length));
    this.#oldest = (end + newest.length - this.#length + room) % room;
  }

  view(): ReplayView {
    return { words: this.#words, oldest: this.#oldest, size: this.size };
  }

  draw(count: number, random: Random): Int32Array {
    return drawInto(new Int32Array(count * SAMPLE_WORDS), this.view(), random);
  }

  /** Oldest first. */
  contents(): Int32Array {
    const first = this.#words.subarray(this.#oldest, this.#oldest + this.#length);
    return joinSamples([first, this.#words.subarray(0, this.#length - first.length)]);
  }
}
