// The shader that takes the steps of steps.ts, over live tokens only. Places among the floats, and widths, are in fours.

import {
  CELLS_WITH_TRAIT,
  FIRST_TOKENS,
  LIVE_PARTS,
  PARTS,
  POSITION_WORDS,
} from '../../model/message-passing/batch.ts';
import { WAYS } from '../../model/message-passing/steps.ts';
import { AXES } from '../../model/message-passing/tokens.ts';
import { BINDINGS, GROUP } from './operation.ts';

/** The words start with the relations, and go on with the positions of a `TokenBatch`. */
export const RELATION_WORDS = AXES.length ** 2 * PARTS;
/** A token's word has room for no more. */
export const MOST_POSITIONS = 2 ** 15;

const named = (names: readonly string[]): string =>
  names.map((name, number) => `const ${name.toUpperCase()} = ${number}u;`).join('\n');

export const FUSED_SHADER: string = /* wgsl */ `
alias Float = vec4f;

// The number of the kind in KINDS, the place of its tokens among the words, and how many there are.
struct Kind { board: u32, pieces: u32, number: u32, tokens: u32, count: u32 }

// A step is followed by its terms.
struct Item {
  kind: Kind,
  // These are places among the floats.
  at: u32, gate: u32, tops: u32, ties: u32,
  width: u32, scale: f32, terms: u32, relu: u32, way: u32, weights: u32, stride: u32,
}
${BINDINGS}
${named(AXES)}
${named(WAYS)}

struct Token { position: u32, row: u32, board: u32, pieces: u32 }

fn tokenOf(kind: Kind, number: u32) -> Token {
  let word = words[kind.tokens + number];
  return Token(word >> 17, (word >> 10) & 127, (word >> 5) & 31, word & 31);
}

fn related(axis: u32, part: u32, other: u32) -> u32 {
  return words[(axis * ${AXES.length} + other) * ${PARTS} + part];
}

fn ofPosition(position: u32, word: u32) -> u32 {
  return words[${RELATION_WORDS} + position * ${POSITION_WORDS} + word];
}

fn live(position: u32, axis: u32) -> u32 { return ofPosition(position, ${LIVE_PARTS} + axis); }

fn firstToken(position: u32, kind: Kind) -> u32 { return ofPosition(position, ${FIRST_TOKENS} + kind.number); }

// As TABLE_ROWS describes it.
fn tableRow(position: u32, kind: Kind, board: u32, pieces: u32) -> u32 {
  let hand = ofPosition(position, 0);
  let left = live(position, PIECE);
  if (kind.board == WHOLE && kind.pieces == WHOLE) { return countOneBits(live(position, CELL)); }
  if (kind.pieces != TRAIT) { return 2 * (countOneBits(left) % 2) + min(hand, 1u); }
  let having = related(TRAIT, pieces, PIECE);
  let ofHand = select(0u, 1 + ((having >> (hand - 1)) & 1), hand > 0);
  if (kind.board == WHOLE) { return 3 * countOneBits(left & having) + ofHand; }
  let cells = related(kind.board, board, CELL);
  let placed = countOneBits(cells & ofPosition(position, ${CELLS_WITH_TRAIT} + pieces));
  return 3 * (5 * placed + countOneBits(cells & live(position, CELL))) + ofHand;
}

// A thread for each position and kind. The first kind has a token for each position.
@compute @workgroup_size(${GROUP}) fn listTokens(@builtin(global_invocation_id) id: vec3u) {
  let kind = items[first + id.z].kind;
  if (id.x >= items[first].kind.count) { return; }
  var at = kind.tokens + firstToken(id.x, kind);
  for (var boards = live(id.x, kind.board); boards != 0; boards &= boards - 1) {
    for (var sets = live(id.x, kind.pieces); sets != 0; sets &= sets - 1) {
      let board = firstTrailingBit(boards);
      let pieces = firstTrailingBit(sets);
      words[at] = (id.x << 17) | (tableRow(id.x, kind, board, pieces) << 10) | (board << 5) | pieces;
      at++;
    }
  }
}

// Four rows of a matrix, which are the columns of a mat4x4f.
fn block(at: u32, stride: u32) -> mat4x4f {
  return mat4x4f(floats[at], floats[at + stride], floats[at + 2 * stride], floats[at + 3 * stride]);
}

fn placeAmong(parts: u32, lowestOf: u32) -> u32 { return countOneBits(parts & (lowestOf - 1) & ~lowestOf); }

// What a term other than a product brings to the four floats at \`own\` among the step's.
fn brought(step: Item, term: Item, token: Token, column: u32, own: u32) -> vec4f {
  if (term.way == BIAS) { return floats[term.weights + column]; }
  if (term.way == ADD) { return floats[term.at + own]; }
  if (term.way == TABLE) { return floats[term.weights + token.row * step.width + column]; }
  let liveBoards = live(token.position, term.kind.board);
  let liveSets = live(token.position, term.kind.pieces);
  let relatedSets = related(step.kind.pieces, token.pieces, term.kind.pieces) & liveSets;
  let start = firstToken(token.position, term.kind);
  var total = vec4f();
  var ties = vec4f();
  for (var boards = related(step.kind.board, token.board, term.kind.board) & liveBoards; boards != 0; boards &= boards - 1) {
    let row = start + placeAmong(liveBoards, boards) * countOneBits(liveSets);
    for (var sets = relatedSets; sets != 0; sets &= sets - 1) {
      let at = (row + placeAmong(liveSets, sets)) * step.width + column;
      let x = floats[term.at + at];
      if (term.way == SUM) {
        total += x;
      } else if (term.way == MAX) {
        ties = select(ties + vec4f(x == total), vec4f(1), x > total);
        total = max(total, x);
      } else {
        // Symmetric positions are full of ties, which share the gradient.
        total += select(vec4f(), x / floats[term.ties + at], floats[term.tops + at] == floats[step.gate + own]);
      }
    }
  }
  if (term.way == MAX) { floats[term.ties + own] = ties; }
  return term.scale * total;
}

// A thread has four floats of each of four tokens. Every step has room for a multiple of four tokens.
@compute @workgroup_size(${GROUP}) fn takeStep(@builtin(global_invocation_id) id: vec3u) {
  let step = items[first];
  let column = id.x % step.width;
  let row = 4 * (id.x / step.width);
  if (row >= step.kind.count) { return; }
  var products = mat4x4f();
  for (var index = 1u; index <= step.terms; index++) {
    let term = items[first + index];
    let x = term.at + row * term.width;
    if (term.way == PRODUCT) {
      for (var k = 0u; k < term.width; k++) {
        products += block(term.weights + 4 * k * step.width + column, step.width) * block(x + k, term.width);
      }
    } else if (term.way == PRODUCTBACK) {
      for (var k = 0u; k < term.width; k++) {
        products += transpose(block(term.weights + 4 * column * term.width + k, term.width)) * block(x + k, term.width);
      }
    }
  }
  for (var number = row; number < min(row + 4, step.kind.count); number++) {
    let own = number * step.width + column;
    let token = tokenOf(step.kind, number);
    var y = products[0];
    products = mat4x4f(products[1], products[2], products[3], y);
    for (var index = 1u; index <= step.terms; index++) {
      if (items[first + index].way >= SUM) { y += brought(step, items[first + index], token, column, own); }
    }
    // Not max, which would hide a NaN.
    if (step.relu != 0) { y = select(y, vec4f(), y < vec4f()); }
    if (step.gate != 0) { y = select(vec4f(), y, floats[step.gate + own] > vec4f()); }
    floats[step.at + own] = y;
  }
}

// The gradients of all weights at once. A thread has a block of 4 by 4, and one share of the tokens. Each two items
// are a step's gradient and a term, whose \`terms\` is its number of rows. The shares go from \`tops\` on, \`stride\` apart.
@compute @workgroup_size(${GROUP}) fn weighShares(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let step = items[first + 2 * id.z];
  let term = items[first + 2 * id.z + 1];
  let column = id.x % step.width;
  let row = 4 * (id.x / step.width);
  if (row >= term.terms) { return; }
  let share = (step.kind.count + groups.y - 1) / groups.y;
  var sums = mat4x4f();
  for (var number = id.y * share; number < min((id.y + 1) * share, step.kind.count); number++) {
    var x = vec4f(1, 0, 0, 0);
    if (term.way == PRODUCT) { x = floats[term.at + number * term.width + row / 4]; }
    if (term.way == TABLE) { x = vec4f(vec4u(tokenOf(step.kind, number).row) == row + vec4u(0, 1, 2, 3)); }
    let dy = floats[step.at + number * step.width + column];
    sums += mat4x4f(x.x * dy, x.y * dy, x.z * dy, x.w * dy);
  }
  for (var each = row; each < min(row + 4, term.terms); each++) {
    floats[term.tops + id.y * term.stride + term.weights + each * step.width + column] = sums[0];
    sums = mat4x4f(sums[1], sums[2], sums[3], sums[0]);
  }
}

// Adds \`terms\` shares to the first of them.
@compute @workgroup_size(${GROUP}) fn addShares(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let shares = items[first];
  for (var at = id.x; at < shares.stride; at += groups.x * ${GROUP}) {
    var total = vec4f();
    for (var share = 0u; share < shares.terms; share++) { total += floats[shares.at + share * shares.stride + at]; }
    floats[shares.at + at] = total;
  }
}
`;
