// The forward pass of ../network.ts, which takes its weights in the order in which that file declares them.
import { BLOCK, nonZero32, settle, storeBlock } from '../../../assembly/block';

// As in ../shape.ts. A hidden layer is one block.
export const STAGES: usize = 10;
const STAGE_0_CELLS = 4;
export const OUTCOMES: usize = 3;

export let weights: usize = 0;
/** The bytes of a row of the embedding. */
export let rowSize: usize = 0;
export let embeddingBytes: usize = 0;
export let depth: usize = 0;

export function prepareLayers(address: usize, rows: usize, width: usize, hiddenLayers: usize): void {
  weights = address;
  rowSize = 4 * width;
  embeddingBytes = rows * rowSize;
  depth = hiddenLayers;
}

export function stageOf(emptyCells: u32): usize {
  return min(max((popcnt(emptyCells) as i32) - STAGE_0_CELLS, 0), (STAGES as i32) - 1) as usize;
}

/** A layer is a matrix for each stage, and then a bias for each. */
export function matrixBytes(inputBytes: usize): usize {
  return (inputBytes >> 2) * BLOCK;
}

function storeRelu(to: usize, a: v128, b: v128, c: v128, d: v128, e: v128, f: v128, g: v128, h: v128): void {
  // As whole numbers, negative floats are below 0 too, and that comparison is one instruction.
  const zero = i32x4.splat(0);
  inline.always(
    storeBlock(
      to,
      i32x4.max_s(a, zero),
      i32x4.max_s(b, zero),
      i32x4.max_s(c, zero),
      i32x4.max_s(d, zero),
      i32x4.max_s(e, zero),
      i32x4.max_s(f, zero),
      i32x4.max_s(g, zero),
      i32x4.max_s(h, zero),
    ),
  );
}

function embed(out: usize, list: usize, end: usize): void {
  const size = rowSize;
  for (let column: usize = 0; column < size; column += BLOCK) {
    const table = weights + column;
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let f = a;
    let g = a;
    let h = a;
    for (let entry = list; entry < end; entry += 2) {
      const row = table + (load<u16>(entry) as usize) * size;
      a = f32x4.add(a, v128.load(row));
      b = f32x4.add(b, v128.load(row, 16));
      inline.always(settle(out + column, a, b));
      c = f32x4.add(c, v128.load(row, 32));
      d = f32x4.add(d, v128.load(row, 48));
      e = f32x4.add(e, v128.load(row, 64));
      f = f32x4.add(f, v128.load(row, 80));
      g = f32x4.add(g, v128.load(row, 96));
      h = f32x4.add(h, v128.load(row, 112));
    }
    inline.always(storeRelu(out + column, a, b, c, d, e, f, g, h));
  }
}

function dense(out: usize, x: usize, inputBytes: usize, matrix: usize, bias: usize): void {
  let a = v128.load(bias);
  let b = v128.load(bias, 16);
  let c = v128.load(bias, 32);
  let d = v128.load(bias, 48);
  let e = v128.load(bias, 64);
  let f = v128.load(bias, 80);
  let g = v128.load(bias, 96);
  let h = v128.load(bias, 112);
  for (let first: usize = 0; first < inputBytes; first += BLOCK) {
    const inputs = x + first;
    const rows = matrix + (first >> 2) * BLOCK;
    for (let left = inline.always(nonZero32(inputs)); left; left &= left - 1) {
      const input = ctz(left) as usize;
      const scale = v128.load32_splat(inputs + (input << 2));
      const row = rows + input * BLOCK;
      a = f32x4.add(a, f32x4.mul(scale, v128.load(row)));
      b = f32x4.add(b, f32x4.mul(scale, v128.load(row, 16)));
      inline.always(settle(out, a, b));
      c = f32x4.add(c, f32x4.mul(scale, v128.load(row, 32)));
      d = f32x4.add(d, f32x4.mul(scale, v128.load(row, 48)));
      e = f32x4.add(e, f32x4.mul(scale, v128.load(row, 64)));
      f = f32x4.add(f, f32x4.mul(scale, v128.load(row, 80)));
      g = f32x4.add(g, f32x4.mul(scale, v128.load(row, 96)));
      h = f32x4.add(h, f32x4.mul(scale, v128.load(row, 112)));
    }
  }
  inline.always(storeRelu(out, a, b, c, d, e, f, g, h));
}

function product(x: usize, y: usize, at: usize): v128 {
  const low = f32x4.mul(v128.load(x + at), v128.load(y + at));
  return f32x4.add(low, f32x4.mul(v128.load(x + at, 16), v128.load(y + at, 16)));
}

/** Each lane gets the sum of all four. */
export function total(parts: v128): v128 {
  const halves = f32x4.add(parts, v128.shuffle<f32>(parts, parts, 2, 3, 0, 1));
  return f32x4.add(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2));
}

/** The dot product of two blocks, in each lane. */
export function dot(x: usize, y: usize): v128 {
  const low = f32x4.add(inline.always(product(x, y, 0)), inline.always(product(x, y, 32)));
  const high = f32x4.add(inline.always(product(x, y, 64)), inline.always(product(x, y, 96)));
  return inline.always(total(f32x4.add(low, high)));
}

/** Adding this rounds a float to a whole number, which is then in its low bits. */
const ROUNDER: f32 = 12582912;

/** e to the x, for x up to 0: a power of 2, times a Taylor series for the rest. */
function exp(x: v128): v128 {
  const bounded = f32x4.pmax(x, f32x4.splat(-60));
  const shifted = f32x4.add(f32x4.mul(bounded, f32x4.splat(Mathf.LOG2E)), f32x4.splat(ROUNDER));
  const rest = f32x4.sub(bounded, f32x4.mul(f32x4.sub(shifted, f32x4.splat(ROUNDER)), f32x4.splat(Mathf.LN2)));
  let series = f32x4.add(f32x4.mul(rest, f32x4.splat(1.0 / 720)), f32x4.splat(1.0 / 120));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1.0 / 24));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1));
  return f32x4.mul(series, i32x4.add(i32x4.shl(shifted, 23), f32x4.splat(1)));
}

/**
 * The chances of a win, a draw and a loss for the side that is to give, and a 0.
 * It leaves the embedding's sum at `activations`, and each hidden layer after it.
 */
export function forward(activations: usize, list: usize, listEnd: usize, stage: usize): v128 {
  embed(activations, list, listEnd);
  let x = activations;
  let inputBytes = rowSize;
  let layer = weights + embeddingBytes;
  for (let index: usize = 0; index < depth; index++) {
    const biases = layer + STAGES * matrixBytes(inputBytes);
    dense(x + inputBytes, x, inputBytes, layer + stage * matrixBytes(inputBytes), biases + stage * BLOCK);
    x += inputBytes;
    inputBytes = BLOCK;
    layer = biases + STAGES * BLOCK;
  }
  const head = layer + stage * OUTCOMES * BLOCK;
  const win = inline.always(dot(x, head));
  const draw = inline.always(dot(x, head + BLOCK));
  const loss = inline.always(dot(x, head + 2 * BLOCK));
  const logits = v128.shuffle<f32>(v128.shuffle<f32>(win, draw, 0, 5, 0, 0), loss, 0, 1, 6, 7);
  const odds = f32x4.replace_lane(exp(f32x4.sub(logits, f32x4.pmax(f32x4.pmax(win, draw), loss))), 3, 0);
  return f32x4.div(odds, inline.always(total(odds)));
}
