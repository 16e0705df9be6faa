// Textbook AlphaZero in one file: our environment, stock TF.js, and its own search. It is small enough to read, not strong.
//   npm install @tensorflow/tfjs @tensorflow/tfjs-backend-wasm tsx
//   npx tsx alphazero.ts [ITERATIONS] [GAMES] [POSITIONS]
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import * as quarto from 'quarto-zero';

const [ITERATIONS = 10, GAMES = 50, POSITIONS = 300] = process.argv.slice(2).map(Number);
const [SIMULATIONS, EXPLORATION, NOISE, BUFFER] = [50, 1.5, 0.25, 20_000];
const random = quarto.createRandom(1);

await tf.setBackend('wasm');
const input = tf.input({ shape: [128] });
const dense = (units: number, activation: 'relu' | 'softmax' | 'tanh', x: tf.SymbolicTensor): tf.SymbolicTensor =>
  tf.layers.dense({ units, activation }).apply(x) as tf.SymbolicTensor;
const trunk = dense(128, 'relu', dense(128, 'relu', input));
const network = tf.model({ inputs: input, outputs: [dense(32, 'softmax', trunk), dense(1, 'tanh', trunk)] });
network.compile({ optimizer: tf.train.adam(0.002), loss: ['categoricalCrossentropy', 'meanSquaredError'] });

/** `total` sums the values of an edge's visits, for the side that takes its action. */
type Edge = { action: number; prior: number; visits: number; total: number; child?: Node };
type Node = { position: quarto.Position; edges?: Edge[] };
type Sample = { position: quarto.Position; edges: Edge[]; value: number };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const most = (edges: Edge[], score: (edge: Edge) => number): Edge =>
  edges.reduce((a, b) => (score(b) > score(a) ? b : a));

function resultFor(seat: quarto.Seat, end: quarto.Position): number {
  const winner = quarto.outcome(end);
  return winner === 'draw' ? 0 : winner === seat ? 1 : -1;
}

/** One simulation. It gives the value of the node for its side to act. */
function simulate(node: Node): number {
  const { position, edges } = node;
  const seat = quarto.sideToAct(position);
  if (quarto.isOver(position)) return resultFor(seat, position);
  if (!edges) {
    const outputs = (): tf.Tensor[] =>
      network.predictOnBatch(tf.tensor(quarto.encode(position), [1, 128])) as tf.Tensor[];
    const row = tf.tidy(() => tf.concat(outputs(), 1).dataSync());
    const legal = quarto.legalActions(position);
    const mass = sum(legal.map((action) => row[action]));
    node.edges = legal.map((action) => ({ action, prior: row[action] / mass, visits: 0, total: 0 }));
    return row[32];
  }
  const urge = EXPLORATION * Math.sqrt(1 + sum(edges.map(({ visits }) => visits)));
  const edge = most(edges, ({ prior, visits, total }) => total / Math.max(1, visits) + (urge * prior) / (1 + visits));
  edge.child ??= { position: quarto.play(position, edge.action) };
  // A player places and then gives, so the side to act does not change with every action.
  const value = (quarto.sideToAct(edge.child.position) === seat ? 1 : -1) * simulate(edge.child);
  edge.visits++;
  edge.total += value;
  return value;
}

function search(position: quarto.Position, noiseShare: number): Edge[] {
  const root: Node = { position };
  simulate(root);
  const edges = root.edges as Edge[];
  // Exponential draws, divided by their sum, are Dirichlet noise with a concentration of 1.
  const noise = edges.map(() => -Math.log(1 - random()));
  for (const [index, edge] of edges.entries()) edge.prior += noiseShare * (noise[index] / sum(noise) - edge.prior);
  for (let done = 0; done < SIMULATIONS; done++) simulate(root);
  return edges;
}

function selfPlay(): Sample[] {
  const played: Omit<Sample, 'value'>[] = [];
  let position = quarto.emptyPosition('standard');
  while (!quarto.isOver(position)) {
    const edges = search(position, NOISE);
    played.push({ position, edges });
    const tickets = edges.flatMap(({ action, visits }) => new Array<number>(visits).fill(action));
    position = quarto.play(position, tickets[Math.floor(random() * tickets.length)]);
  }
  return played.map((each) => ({ ...each, value: resultFor(quarto.sideToAct(each.position), position) }));
}

async function learn(samples: Sample[]): Promise<void> {
  const [states, policies] = [128, 32].map((size) => new Float32Array(samples.length * size));
  for (const [index, { position, edges }] of samples.entries()) {
    const symmetry = quarto.randomSymmetry(position.rules, random);
    states.set(quarto.encode(quarto.mapPosition(symmetry, position)), 128 * index);
    for (const { action, visits } of edges)
      policies[32 * index + quarto.mapAction(symmetry, action)] = visits / SIMULATIONS;
  }
  const values = Float32Array.from(samples, ({ value }) => value);
  const [x, ...y] = [states, policies, values].map((data) =>
    tf.tensor(data, [samples.length, data.length / samples.length]),
  );
  await network.fit(x, y, { batchSize: 128, verbose: 0 });
  tf.dispose([x, y]);
}

const player: quarto.Player = { act: (position) => most(search(position, 0), ({ visits }) => visits).action };
let buffer: Sample[] = [];
for (let iteration = 0; iteration <= ITERATIONS; iteration++) {
  if (iteration > 0) {
    buffer = [...buffer, ...Array.from({ length: GAMES }, selfPlay).flat()].slice(-BUFFER);
    for (let epoch = 0; epoch < 4; epoch++) await learn(buffer);
  }
  const { all } = await quarto.accuracy(player, { suite: 'validation', positions: POSITIONS });
  const [rate, low, high] = [all.rate, ...all.interval].map((share) => (100 * share).toFixed(0));
  console.log(`iteration ${iteration}: ${buffer.length} samples, ${rate}% mistakes (${low} to ${high})`);
}
