// A step of learning, in parts that any thread may do, in a memory that all share. Every sum is taken in an order
// that the parts fix, so the weights do not depend on who did which.
import { addRow, BLOCK } from '../../../../assembly/block';
import { MOST_FEATURES } from '../../assembly/features.generated';
import { EMPTY_CELLS, LANES } from '../../assembly/lanes';
import { depth, embeddingBytes, forward, rowSize, stageOf, total, weights } from '../../assembly/layers';
import { describeLanes, fillLane, LIST_BYTES, lanes, listRows } from '../../assembly/positions';
import { backward, layersBytes } from './backward';

export { prepareLayers } from '../../assembly/layers';
export { lanesBytes, preparePositions } from '../../assembly/positions';

// As in model/sample.ts.
const SAMPLE_BYTES: usize = 48;
const HAND: usize = 10;
const VALUE_TARGET: usize = 44;
// As in ../shared.ts. A slice is every sixteenth row of the embedding, and a sixteenth of the layers.
const CHUNK: usize = 256;
const SLICES: usize = 16;

// A chunk's results: for each slice, the end of its entries; its loss; the gradient of each sample's embedding sum;
// the layers' gradients; and for each slice its entries, which are a row and a sample, 16 bits each.
const LOSS: usize = 4 * SLICES;
const SUM_GRADIENTS: usize = 128;
const ENTRIES_BYTES: usize = 4 * CHUNK * MOST_FEATURES + 64;

function layerGradientsOf(chunk: usize): usize {
  return chunk + SUM_GRADIENTS + CHUNK * rowSize;
}

function entriesOf(chunk: usize, slice: usize): usize {
  return layerGradientsOf(chunk) + layersBytes() + slice * ENTRIES_BYTES;
}

export function chunkBytes(): usize {
  return entriesOf(0, SLICES);
}

export function workBytes(): usize {
  return rowSize + 2 * depth * BLOCK + LIST_BYTES;
}

export function heapAddress(): usize {
  return __heap_base;
}

/** The cross-entropy of chances against targets; the fourth lanes are 0. */
function crossEntropy(chances: v128, targets: v128): f32 {
  return -(
    f32x4.extract_lane(targets, 0) * Mathf.log(f32x4.extract_lane(chances, 0)) +
    f32x4.extract_lane(targets, 1) * Mathf.log(f32x4.extract_lane(chances, 1)) +
    f32x4.extract_lane(targets, 2) * Mathf.log(f32x4.extract_lane(chances, 2))
  );
}

/** Finds the gradients of up to a chunk of samples. Only those that are to give and have a value teach anything. */
export function learnChunk(chunk: usize, samples: usize, count: usize, work: usize, valueWeight: f32): void {
  const spare = work + rowSize + depth * BLOCK;
  const list = spare + depth * BLOCK;
  const gradients = layerGradientsOf(chunk);
  for (let at = gradients, end = at + layersBytes(); at < end; at += 16) v128.store(at, f32x4.splat(0));
  for (let slice: usize = 0; slice < SLICES; slice++) store<usize>(chunk + 4 * slice, entriesOf(chunk, slice));
  let loss: f32 = 0;
  for (let first: usize = 0; first < count; first += LANES) {
    const used = min(LANES, count - first);
    for (let lane: usize = 0; lane < used; lane++) fillLane(lane, samples + (first + lane) * SAMPLE_BYTES);
    const codesEnd = describeLanes();
    for (let lane: usize = 0; lane < used; lane++) {
      const index = first + lane;
      const sample = samples + index * SAMPLE_BYTES;
      const bytes = load<u32>(sample, VALUE_TARGET) & 0xffffff;
      if (!bytes || load<u16>(sample, HAND)) continue;
      const shares = f32x4.convert_i32x4_s(i32x4(bytes & 255, (bytes >> 8) & 255, bytes >> 16, 0));
      const targets = f32x4.div(shares, inline.always(total(shares)));
      const stage = stageOf(load<u16>(lanes + 2 * lane, EMPTY_CELLS));
      const listEnd = listRows(lane, codesEnd, list);
      const chances = forward(work, list, listEnd, stage);
      loss += crossEntropy(chances, targets);
      const dLogits = f32x4.mul(f32x4.sub(chances, targets), f32x4.splat(valueWeight));
      backward(chunk + SUM_GRADIENTS + index * rowSize, gradients, work, spare, dLogits, stage);
      for (let at = list; at < listEnd; at += 2) {
        const row = load<u16>(at) as usize;
        const end = chunk + 4 * (row % SLICES);
        store<usize>(load<usize>(end), row | (index << 16));
        store<usize>(end, load<usize>(end) + 4);
      }
    }
  }
  store<f32>(chunk, loss, LOSS);
}

export function lossOf(chunk: usize): f32 {
  return load<f32>(chunk, LOSS);
}

function squaresOf(start: usize, end: usize): v128 {
  let sum = f32x4.splat(0);
  for (let at = start; at < end; at += 16) sum = f32x4.add(sum, f32x4.mul(v128.load(at), v128.load(at)));
  return sum;
}

/** Where a slice of the layers starts within them. */
function layersEdge(slice: usize): usize {
  return ((slice * (layersBytes() / BLOCK)) / SLICES) * BLOCK;
}

/** Adds a slice of the chunks' gradients to `gradients`, which are 0, and gives the sum of their squares. */
export function sumSlice(slice: usize, gradients: usize, firstChunk: usize, chunks: usize): f32 {
  const size = rowSize;
  const from = layersEdge(slice);
  const bytes = layersEdge(slice + 1) - from;
  const layers = gradients + embeddingBytes + from;
  for (let chunk = firstChunk; chunks > 0; chunks--, chunk += chunkBytes()) {
    const sums = chunk + SUM_GRADIENTS;
    for (let entry = entriesOf(chunk, slice), end = load<usize>(chunk + 4 * slice); entry < end; entry += 4) {
      inline.always(
        addRow(gradients + (load<u16>(entry) as usize) * size, sums + (load<u16>(entry, 2) as usize) * size, size),
      );
    }
    addRow(layers, layerGradientsOf(chunk) + from, bytes);
  }
  let squares = squaresOf(layers, layers + bytes);
  for (let row = gradients + slice * size; row < gradients + embeddingBytes; row += SLICES * size) {
    squares = f32x4.add(squares, squaresOf(row, row + size));
  }
  return f32x4.extract_lane(total(squares), 0);
}

// As in model/optimizer.ts.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
const EPSILON: f32 = 1e-8;
/** Keeps the moments of a row that is seldom seen out of the subnormal floats, which some processors are slow on. */
const TRACE: f32 = 1e-15;

function blend(old: v128, recent: v128, share: f32): v128 {
  return f32x4.add(f32x4.mul(old, f32x4.splat(1 - share)), f32x4.mul(recent, f32x4.splat(share)));
}

/** The vectors lie `stride` apart: weights, gradients, the two moments, the averaged weights, and each weight's decay. */
function adam(start: usize, end: usize, stride: usize, scale: f32, rate: f32, unbiased: f32, share: f32): void {
  for (let at = start; at < end; at += 16) {
    const gradient = f32x4.add(f32x4.mul(v128.load(at + stride), f32x4.splat(scale)), f32x4.splat(TRACE));
    v128.store(at + stride, f32x4.splat(0));
    const first = inline.always(blend(v128.load(at + 2 * stride), gradient, 1 - BETA_1));
    const second = inline.always(blend(v128.load(at + 3 * stride), f32x4.mul(gradient, gradient), 1 - BETA_2));
    v128.store(at + 2 * stride, first);
    v128.store(at + 3 * stride, second);
    const direction = f32x4.div(
      f32x4.mul(first, f32x4.splat(unbiased)),
      f32x4.add(f32x4.sqrt(second), f32x4.splat(EPSILON)),
    );
    const change = f32x4.add(direction, f32x4.mul(v128.load(at), v128.load(at + 5 * stride)));
    const weight = f32x4.sub(v128.load(at), f32x4.mul(change, f32x4.splat(rate)));
    v128.store(at, weight);
    v128.store(at + 4 * stride, inline.always(blend(v128.load(at + 4 * stride), weight, share)));
  }
}

/** Takes AdamW's step on one of as many parts of the weights as there are slices, and clears their gradients. */
export function stepPart(part: usize, stride: usize, scale: f32, rate: f32, unbiased: f32, share: f32): void {
  const blocks = (embeddingBytes + layersBytes()) / BLOCK;
  const start = weights + ((part * blocks) / SLICES) * BLOCK;
  adam(start, weights + (((part + 1) * blocks) / SLICES) * BLOCK, stride, scale, rate, unbiased, share);
}
