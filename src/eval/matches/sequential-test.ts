import { padded, scoreOf } from '../statistics.ts';

/** The chance of calling either of two equal players the stronger. */
const FALSE_ALARM = 0.05;
/** The chance of missing a difference as large as the margin. */
const MISS = 0.05;
const ACCEPT = Math.log((1 - MISS) / (FALSE_ALARM / 2));
const REJECT = Math.log(MISS / (1 - FALSE_ALARM / 2));

export interface TestState {
  /** The gap that the test must detect, in Elo. */
  readonly margin: number;
  /** The log-likelihood ratio of the leader being stronger by the margin, against the two being equal. */
  readonly llr: number;
  readonly bounds: readonly [number, number];
  /** `null` while it is open; "neither" if they differ by less than the margin. */
  readonly stronger: 'a' | 'b' | 'neither' | null;
}

/**
 * Wald's sequential probability ratio test in each direction, on the scores of openings played from both seats.
 * One test of +margin against -margin would end by naming a winner even between equals.
 */
export class SequentialTest {
  readonly #moments = { count: 0, total: 0, squares: 0 };
  #firstOfPair?: number;

  constructor(private readonly margin: number) {}

  /** Takes the first player's score in each game, in order. */
  add(score: number): void {
    if (this.#firstOfPair === undefined) {
      this.#firstOfPair = score;
      return;
    }
    const both = (this.#firstOfPair + score) / 2;
    this.#firstOfPair = undefined;
    this.#moments.count++;
    this.#moments.total += both;
    this.#moments.squares += both ** 2;
  }

  get state(): TestState {
    const { count, total } = this.#moments;
    const [lead, edge] = [total - count / 2, scoreOf(this.margin) - 0.5];
    const llr = (edge * (Math.abs(lead) - (count * edge) / 2)) / padded(this.#moments).variance;
    const leader = lead > 0 ? 'a' : 'b';
    const stronger = llr >= ACCEPT ? leader : llr <= REJECT ? 'neither' : null;
    return { margin: this.margin, llr, bounds: [REJECT, ACCEPT], stronger };
  }
}
