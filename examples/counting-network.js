// A network of stock layers that learns in a minute or two. Frozen layers count the safe pieces that each turn would
// leave, and the learned layers are shared by all pieces and by all cells, so no symmetry has to be discovered.
const LINES = [0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248];
const inLine = (cell, line) => (LINES[line] >> cell) & 1;
/** Traits 0 to 3 are tall, dark, square and hollow, and 4 to 7 their opposites. */
const has = (piece, trait) => ((piece >> (trait % 4)) & 1) ^ (trait >> 2);

export default function build(tf, { width = 32, actions = true }) {
  const { layers } = tf;
  const reshape = (x, ...targetShape) => layers.reshape({ targetShape }).apply(x);
  const swap = (x) => layers.permute({ dims: [2, 1] }).apply(x);
  const join = (parts, axis = -1) => layers.concatenate({ axis }).apply(parts);
  const times = (a, b) => layers.multiply().apply([a, b]);
  const forEach = (x) => layers.repeatVector({ n: 16 }).apply(layers.flatten().apply(x));
  const list = (length, make) => Array.from({ length }, (_, index) => make(index));

  /** A frozen layer over the last axis, from each entry of its matrix and its bias. */
  function fixed(x, units, entry, bias = () => 0, activation = 'relu') {
    const matrix = list(x.shape.at(-1), (from) => list(units, (to) => Number(entry(from, to))));
    const weights = [tf.tensor(matrix), tf.tensor(list(units, bias))];
    return layers.dense({ units, activation, weights, trainable: false }).apply(x);
  }
  /** How many of the numbers along the last axis are 1, 2 and so on: second differences of ramps. */
  function tally(x, kinds) {
    const each = kinds + 2;
    const ramps = fixed(
      x,
      x.shape.at(-1) * each,
      (from, to) => from === Math.floor(to / each),
      (to) => -(to % each),
    );
    return fixed(ramps, kinds, (from, kind) => [1, -2, 1][(from % each) - kind] ?? 0);
  }

  const state = tf.input({ shape: [8, 4, 4] });
  const planes = swap(reshape(state, 8, 16));
  const [left, hand] = [4, 5].map((wanted) => fixed(planes, 1, (plane) => plane === wanted));
  const onCells = fixed(planes, 8, (plane, trait) => (plane === trait % 4) * (1 - 2 * (trait >> 2)));
  const empty = fixed(
    onCells,
    1,
    () => -1 / 4,
    () => 1,
  );

  // A line is warm for a trait if it has two pieces or more and all have it, and hot if it has three.
  const votes = fixed(onCells, 8, (trait, to) => (trait === to) - 4 * (trait === (to ^ 4)), undefined, 'linear');
  const [warm, hot] = [-1, -2].map((offset) => fixed(swap(votes), 10, inLine, () => offset));
  const through = (lines, wanted) => swap(fixed(lines, 16, (line, cell) => inLine(cell, line) === wanted));

  // For each cell, each piece placed there and each piece given next: is that one left, and safe?
  const facts = join([through(hot, 0), through(warm, 1), forEach(left)]);
  const safe = fixed(facts, 256, (fact, pair) => {
    const [placed, given, trait] = [pair >> 4, pair % 16, fact % 8];
    if (fact >= 16) return fact - 16 === given && given !== placed;
    return -has(given, trait) * (fact < 8 ? 1 : has(placed, trait));
  });
  // One more than the number of safe pieces, so that 0 can stand for a cell that is taken.
  const counts = times(
    fixed(
      safe,
      16,
      (pair, placed) => pair >> 4 === placed,
      () => 1,
    ),
    empty,
  );
  const wins = times(
    fixed(through(hot, 1), 16, (trait, piece) => has(piece, trait)),
    empty,
  );
  const forHand = (turns) => fixed(times(turns, swap(hand)), 1, () => 1);
  const stage = forEach(
    tally(
      fixed(swap(empty), 1, () => 1),
      12,
    ),
  );

  const dense = (x, units, activation) => layers.dense({ units, activation }).apply(x);
  const judge = (...seen) => dense(dense(join([...seen, stage]), width, 'relu'), width, 'relu');
  const gives = times(
    judge(
      tally(swap(counts), 9),
      fixed(swap(wins), 1, () => 1),
    ),
    left,
  );
  const placements = times(judge(tally(forHand(counts), 9), forHand(wins)), empty);
  const each = join([gives, placements], 1);
  const whole = dense(layers.globalAveragePooling1d({}).apply(each), width, 'relu');
  const outputs = [reshape(dense(each, 1), 32), dense(whole, 3)];
  return tf.model({ inputs: state, outputs: actions ? [...outputs, dense(each, 3)] : outputs });
}
