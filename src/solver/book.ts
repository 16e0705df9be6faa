import { InputError, requireVersion } from '../base/errors.ts';
import { NONE, type Position, piecesPlaced } from '../env/position.ts';
import { RULE_SETS, type Rules } from '../env/rules.ts';
import { canonical } from '../env/symmetry.ts';

/** A book holds positions with at most this many pieces placed. */
export const BOOK_PIECES = 3;

/** Exact scores of early positions, one for each class of symmetric ones. */
export interface Book {
  readonly rules: Rules;
  /** By `bookKey`. */
  readonly scores: ReadonlyMap<number, number>;
}

// A file is "QZBK", a byte each for the version and the rules, and a 16-bit count of entries.
// An entry is a 32-bit key and an 8-bit score. Numbers are big-endian.
const MAGIC = 0x515a424b;
const VERSION = 1;
const HEADER_BYTES = 8;
const ENTRY_BYTES = 5;

/** Of the canonical position: 16 bits for the occupied cells, 12 for their pieces, and 4 for "a piece is in hand". */
export function bookKey(position: Position): number {
  // The canonical piece in hand is always piece 0.
  const { cells, hand } = canonical(position).position;
  const occupied = cells.reduce((mask, piece, cell) => (piece === NONE ? mask : mask | (1 << cell)), 0);
  const pieces = cells.reduce((digits, piece) => (piece === NONE ? digits : 16 * digits + piece), 0);
  return ((occupied << 16) | (pieces << 4) | (hand === NONE ? 0 : 1)) >>> 0;
}

export function bookScore(book: Book, position: Position): number | undefined {
  const covered = position.rules === book.rules && piecesPlaced(position) <= BOOK_PIECES;
  return covered ? book.scores.get(bookKey(position)) : undefined;
}

export function encodeBook({ rules, scores }: Book): Uint8Array {
  const view = new DataView(new ArrayBuffer(HEADER_BYTES + ENTRY_BYTES * scores.size));
  view.setUint32(0, MAGIC);
  view.setUint8(4, VERSION);
  view.setUint8(5, RULE_SETS.indexOf(rules));
  view.setUint16(6, scores.size);
  for (const [index, [key, score]] of [...scores].sort(([a], [b]) => a - b).entries()) {
    view.setUint32(HEADER_BYTES + ENTRY_BYTES * index, key);
    view.setInt8(HEADER_BYTES + ENTRY_BYTES * index + 4, score);
  }
  return new Uint8Array(view.buffer);
}

export function decodeBook(bytes: Uint8Array): Book {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < HEADER_BYTES || view.getUint32(0) !== MAGIC) throw new InputError('this is not an opening book');
  requireVersion('the opening book', bytes[4], VERSION);
  const rules = RULE_SETS[bytes[5]];
  if (!rules || bytes.length !== HEADER_BYTES + ENTRY_BYTES * view.getUint16(6)) {
    throw new InputError('the opening book is damaged');
  }
  const scores = new Map<number, number>();
  for (let at = HEADER_BYTES; at < bytes.length; at += ENTRY_BYTES)
    scores.set(view.getUint32(at), view.getInt8(at + 4));
  return { rules, scores };
}
