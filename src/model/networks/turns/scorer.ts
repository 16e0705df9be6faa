// The learned part of the turns network: the chances of the side that is to give, from the features of its position.
// assembly/layers.ts is its fast twin.
import { STATE_WORDS } from '../../../env/packed.ts';
import type { WinCondition } from '../../../env/rules.ts';
import { concat, constant, Term } from '../../graph.ts';
import type { Boards } from '../boards.ts';
import type { NetworkContext } from '../definition.ts';
import { firstCodes } from './features/counting.ts';
import { featuresOf } from './features/definitions.ts';
import { entryTerms } from './features/tensors.ts';
import { ROWS, rowsByCode } from './features/vocabulary.ts';
import { codeFinder } from './kernel.ts';
import { HIDDEN, STAGE_0_CELLS, STAGES } from './shape.ts';

/** About fifty rows are added up. */
const EMBEDDING_SPREAD = 0.01;
const HEAD_SPREAD = 0.1;
/** An absent feature gets a row of zeros, after the learned ones. */
const ABSENT = ROWS;

/** [positions, subjects] rows of the embedding: their numbers, or else their places among some runs of rows. */
interface Rows {
  readonly places: Term;
  readonly runs?: readonly (readonly [start: number, length: number])[];
}

function rowsIn(runs: NonNullable<Rows['runs']>): number[] {
  return runs.flatMap(([start, length]) => Array.from({ length }, (_, row) => start + row));
}

/** For each feature, among its own rows: a half float could not hold their numbers. */
export function featureRows({ rules }: WinCondition, boards: Boards): Required<Rows>[] {
  const [features, table] = [featuresOf(rules), rowsByCode(rules)];
  const firsts = firstCodes(features);
  const runs = features.map((_, shared) => {
    const own = table.subarray(firsts[shared], firsts[shared + 1]).filter((row) => row !== shared);
    return [
      [ABSENT, 1],
      [shared, 1],
      [own[0], own.length],
    ] as const;
  });
  const lists = runs.map(rowsIn);
  return entryTerms(features, boards, (index, combination) =>
    lists[index].indexOf(table[firsts[index] + combination]),
  ).map((places, index) => ({ places, runs: runs[index] }));
}

/** The rows of the batch's own positions, which the kernel finds much faster than tensors do, if in other slots. */
export function ownRows(condition: WinCondition, boards: Boards): Rows {
  const numbered = featureRows(condition, boards).map(({ places, runs }) => {
    const list = rowsIn(runs);
    return constant([list.length], (place) => list[place]).gather(0, places);
  });
  const rows = concat(1, numbered);
  function compute(states: Int32Array): Float32Array {
    const [codesOf, table] = [codeFinder(condition), rowsByCode(condition.rules)];
    const found = new Float32Array((states.length / STATE_WORDS) * rows.width).fill(ABSENT);
    for (let index = 0; index * STATE_WORDS < states.length; index++) {
      const codes = codesOf(states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS));
      for (let slot = 0; slot < codes.length; slot++) found[index * rows.width + slot] = table[codes[slot]];
    }
    return found;
  }
  return { places: new Term({ type: 'shortcut', compute }, [rows], rows.shape) };
}

/** Declares the weights. What it returns gives [positions, 3] logits of a win, a draw and a loss. */
export function scorerOf({ layers, width, depth }: NetworkContext): (rows: readonly Rows[], emptyCells: Term) => Term {
  const [embedding, zeros] = [
    layers.table('embedding', [ROWS, width], EMBEDDING_SPREAD),
    constant([1, width], () => 0),
  ];
  const hidden = Array.from({ length: depth }, (_, layer) => {
    const inputs = layer === 0 ? width : HIDDEN;
    return {
      matrix: layers.copies(`hidden${layer + 1}`, [STAGES, inputs, HIDDEN], 1 / Math.sqrt(inputs)).transpose(1, 0, 2),
      bias: layers.copies(`hidden${layer + 1}/bias`, [STAGES, HIDDEN], 0),
    };
  });
  const head = layers.copies('chances', [STAGES, 3, HIDDEN], HEAD_SPREAD).transpose(2, 0, 1);
  return (rows, emptyCells) => {
    const stage = emptyCells
      .sum(3)
      .reshape(1)
      .sub(STAGE_0_CELLS)
      .relu()
      .atMost(STAGES - 1);
    const inStage = stage.equal(constant([STAGES], (number) => number));
    // Every stage's product is taken, and all but one dropped: cheaper than a matrix for each position.
    const product = (x: Term, matrices: Term): Term =>
      x
        .matMul(matrices.reshape(STAGES * matrices.width))
        .reshape(STAGES, matrices.width)
        .mul(inStage.reshape(STAGES, 1))
        .sum(1)
        .reshape(matrices.width);
    const sums = rows.map(({ places, runs }) => {
      const parts = runs?.map((run) => (run[0] === ABSENT ? zeros : embedding.slice(0, ...run)));
      return concat(0, parts ?? [embedding, zeros])
        .gather(0, places)
        .sum(1)
        .reshape(width);
    });
    let x = sums.reduce((sum, each) => sum.add(each)).relu();
    for (const { matrix, bias } of hidden) x = product(x, matrix).add(inStage.matMul(bias)).relu();
    return product(x, head);
  };
}
