// A message-passing network in stock operations, for exports, for the other back ends, and as the twin of fused.ts.
// A layer is [batch, parts of the board, parts of the set, width], with zeros for the tokens that are not live.
import { ACTIONS } from '../../env/position.ts';
import { type Rules, type WinCondition, winnableTraits } from '../../env/rules.ts';
import { concat, constant, sizeOf, type Term } from '../graph.ts';
import type { Heads, NetworkContext } from '../networks/definition.ts';
import { choose, not, placingFlag } from '../networks/layers.ts';
import { HEAD_WIDTH, type Input, type Layer, type MessagePassing, multipliesFirst } from './layer.ts';
import { type Axis, CELL, isRelated, type Kind, LINE_TRAIT, lengthOf, PIECE, POSITION, TRAIT } from './tokens.ts';

function incidence(rules: Rules, from: Axis, to: Axis): Term {
  return constant([lengthOf(from, rules), lengthOf(to, rules)], (a, b) => isRelated(rules, from, a, to, b));
}

interface FirstStage {
  /** 1 for the live parts, for the axes that have others. */
  readonly live: Partial<Record<Axis, Term>>;
  /** Each token's row of a table: [batch, parts of the board, parts of the set], where a length of 1 broadcasts. */
  readonly rows: ReadonlyMap<Kind, Term>;
}

function firstStage(state: Term, condition: WinCondition, putsHandBack: boolean): FirstStage {
  const { rules } = condition;
  const [cellInLine, traitsOfPiece] = [incidence(rules, 'cell', 'line'), incidence(rules, 'piece', 'trait')];
  const lines = cellInLine.width;
  const signs = state.slice(1, 0, 4);
  const traitsOnCells = concat(1, [signs.relu(), signs.mul(-1).relu()]);
  const empty = not(traitsOnCells.max(1));
  const inHand = state.slice(1, 5, 1);
  const left = putsHandBack ? state.slice(1, 4, 1).add(inHand) : state.slice(1, 4, 1);
  const placing = placingFlag(state);
  const turn = state.slice(1, 7, 1).slice(2, 0, 1).mul(2).add(placing);
  const hand = putsHandBack ? 0 : inHand.matMul(traitsOfPiece).add(placing);
  const emptyInLine = empty.matMul(cellInLine).reshape(lines, 1);
  const onLine = traitsOnCells.matMul(cellInLine).transpose(0, 2, 1);
  const winnable = constant([8], (trait) => (winnableTraits(condition) >> trait) & 1);
  const threats = onLine.equal(3).mul(emptyInLine).max(1).mul(winnable);
  const safe = left.mul(threats.matMul(traitsOfPiece.transpose(1, 0)).equal(0));
  return {
    live: {
      cell: empty.reshape(16, 1, 1),
      piece: left.reshape(1, 16, 1),
      safePiece: safe.reshape(1, 16, 1),
      trait: winnableTraits(condition) === 0xff ? undefined : winnable.reshape(1, 8, 1),
      line: emptyInLine.atMost(1).reshape(lines, 1, 1),
    },
    rows: new Map([
      [POSITION, empty.sum(2)],
      [CELL, turn],
      [PIECE, turn],
      [TRAIT, left.matMul(traitsOfPiece).mul(3).add(hand)],
      [LINE_TRAIT, onLine.mul(5).add(emptyInLine).mul(3).add(hand)],
    ]),
  };
}

/** A length of 1 is left to broadcast. */
function poolAlong(x: Term, axis: number, from: Axis, to: Axis, pool: Input['pool'], rules: Rules): Term {
  if (from === 'whole') return x;
  if (to === 'whole') return x[pool](axis);
  if (lengthOf(from, rules) === lengthOf(to, rules)) return x;
  const order = [0, 1, 2, 3].with(axis, 3).with(3, axis);
  return x
    .transpose(...order)
    .matMul(incidence(rules, from, to))
    .transpose(...order);
}

export function stockHeads(
  { layers, heads, scoresTurns }: MessagePassing,
  { state, condition }: NetworkContext,
): Heads {
  const { rules } = condition;
  const { live, rows } = firstStage(state, condition, scoresTurns);
  const values = new Map<Layer, Term>();

  function pooledFor(x: Term, { from, pool, scale }: Input, to: Kind): Term {
    const pooled = to.reduce((y, axis, side) => poolAlong(y, side + 1, from.kind[side], axis, pool, rules), x);
    return scale === 1 ? pooled : pooled.mul(scale);
  }

  /** Neighbouring inputs that are pooled first share one product, which saves calls. */
  function productsOf({ kind, inputs }: Layer, matrix: Term): Term[] {
    const products: Term[] = [];
    let row = 0;
    function multiplied(x: Term): Term {
      row += x.width;
      return x.matMul(x.width === matrix.shape[0] ? matrix : matrix.slice(0, row - x.width, x.width));
    }
    let waiting: Term[] = [];
    for (const [index, input] of inputs.entries()) {
      const x = values.get(input.from) as Term;
      if (multipliesFirst(input, kind)) {
        products.push(pooledFor(multiplied(x), input, kind));
        continue;
      }
      waiting.push(pooledFor(x, input, kind));
      if (index + 1 < inputs.length && !multipliesFirst(inputs[index + 1], kind)) continue;
      products.push(multiplied(waiting.length > 1 ? concat(3, waiting) : waiting[0]));
      waiting = [];
    }
    return products;
  }

  for (const layer of layers) {
    const { kind, added, matrix, bias, table } = layer;
    const products = matrix ? productsOf(layer, matrix) : [];
    const parts = [bias, ...products, added && values.get(added), table?.gather(0, rows.get(kind) as Term)];
    // The smallest first, so that few sums have the full size.
    const total = parts
      .filter((part) => part !== undefined)
      .sort((a, b) => sizeOf(a.shape.slice(1)) - sizeOf(b.shape.slice(1)))
      .reduce((a, b) => a.add(b));
    const masked = kind.reduce((y, axis) => (live[axis] ? y.mul(live[axis]) : y), total);
    values.set(layer, layer.relu ? masked.relu() : masked);
  }

  const [gives, placements, value] = [heads.gives, heads.placements, heads.value].map(
    (head) => values.get(head) as Term,
  );
  const chancesOf = (head: Term): Term => head.reshape(HEAD_WIDTH).slice(1, 1, 3);
  function headsWith(ofCells: Term, valueLogits: Term): Heads {
    const actions = concat(1, [gives.reshape(16, HEAD_WIDTH), ofCells.reshape(16, HEAD_WIDTH)]);
    return {
      policy: actions.slice(2, 0, 1).reshape(ACTIONS),
      value: valueLogits,
      actionValues: actions.slice(2, 1, 3),
    };
  }
  if (!scoresTurns) return headsWith(placements, chancesOf(value));

  const ofHand = (head: Term): Term => head.mul(state.slice(1, 5, 1).reshape(1, 16, 1)).sum(2);
  // The side that holds a piece has the opposite chances of the side that gave it.
  const holding = chancesOf(ofHand(gives)).matMul(constant([3, 3], (row, column) => row + column === 2));
  return {
    ...headsWith(ofHand(placements), choose(placingFlag(state).reshape(1), holding, chancesOf(value))),
    turns: placements.transpose(0, 2, 1, 3),
  };
}
