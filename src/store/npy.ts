// NumPy's format for one array. Only arrays of plain numbers are read, so nothing is ever unpickled.
import type { FileEntry } from '@zip.js/zip.js';
import { InputError, quote } from '../base/errors.ts';
import { sizeOf } from '../model/graph.ts';
import { entryReader } from './zip.ts';

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;
/** An array in Fortran's order is read whole, into one buffer. */
const MAX_WHOLE_BYTES = 2 ** 31 - 1;

export function npyHeader(dtype: string, shape: readonly number[]): Buffer {
  const text = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const start = MAGIC.length + 4;
  const length = Math.ceil((start + text.length + 1) / ALIGNMENT) * ALIGNMENT - start;
  const header = Buffer.from(`${MAGIC}\x01\x00..${text.padEnd(length - 1)}\n`, 'latin1');
  header.writeUInt16LE(length, start - 2);
  return header;
}

function halfFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction === 0 ? sign * Number.POSITIVE_INFINITY : Number.NaN;
  return exponent === 0 ? sign * fraction * 2 ** -14 : sign * (1 + fraction) * 2 ** (exponent - 15);
}

type ReadNumber = (view: DataView, at: number, littleEndian: boolean) => number;

/** By NumPy's code for a type: its kind, then its size in bytes. */
const NUMBERS: Readonly<Record<string, ReadNumber>> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  f2: (view, at, little) => halfFloat(view.getUint16(at, little)),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

export interface NpyArray {
  readonly shape: readonly number[];
  /** The next rows, flat. */
  readRows(count: number): Promise<Float32Array>;
}

/** Where each number of a row is among the columns of an array in Fortran's order, whose first axis is fastest. */
function fortranColumns(rowShape: readonly number[]): number[] {
  return rowShape.reduceRight(
    (inner, size) => Array.from({ length: size }, (_, index) => inner.map((column) => index + size * column)).flat(),
    [0],
  );
}

export async function openNpy(entry: FileEntry): Promise<NpyArray> {
  const next = entryReader(entry);
  const { filename: name, uncompressedSize: size } = entry;
  const start = await next(MAGIC.length + 2);
  if (start.toString('latin1', 0, MAGIC.length) !== MAGIC) throw new InputError(`${name} is not a NumPy array`);
  const lengthBytes = start[MAGIC.length] === 1 ? 2 : 4;
  const header = (await next((await next(lengthBytes)).readUIntLE(0, lengthBytes))).toString('latin1');
  const dtype = /'descr':\s*'([^']*)'/.exec(header)?.[1] ?? 'a record';
  if (!/^[<>|][a-z]\d$/.test(dtype) || !NUMBERS[dtype.slice(1)]) {
    throw new InputError(`${name} has the dtype ${quote(dtype)}; use floats, integers or booleans`);
  }
  const [read, width, littleEndian] = [NUMBERS[dtype.slice(1)], Number(dtype[2]), dtype[0] !== '>'];
  const shape = (/'shape':\s*\(([^)]*)\)/.exec(header)?.[1].match(/\d+/g) ?? []).map(Number);
  const [rowSize, dataBytes] = [sizeOf(shape.slice(1)), sizeOf(shape) * width];
  if (start.length + lengthBytes + header.length + dataBytes !== size) {
    throw new InputError(`it is damaged: ${name} does not have the size of its shape`);
  }
  const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length);

  async function inRowOrder(count: number): Promise<Float32Array> {
    const [view, rows] = [viewOf(await next(count * rowSize * width)), new Float32Array(count * rowSize)];
    for (let index = 0; index < rows.length; index++) rows[index] = read(view, index * width, littleEndian);
    return rows;
  }
  if (!/'fortran_order':\s*True/.test(header)) return { shape, readRows: inRowOrder };

  if (size > MAX_WHOLE_BYTES)
    throw new InputError(`${name} is larger than 2 GB; save it in C order, with numpy.ascontiguousarray`);
  const whole = viewOf(await next(dataBytes));
  let rowsRead = 0;
  async function inColumnOrder(count: number): Promise<Float32Array> {
    const [first, columns] = [rowsRead, fortranColumns(shape.slice(1))];
    rowsRead += count;
    return Float32Array.from({ length: count * rowSize }, (_, index) => {
      const row = first + Math.floor(index / rowSize);
      return read(whole, (columns[index % rowSize] * shape[0] + row) * width, littleEndian);
    });
  }
  return { shape, readRows: inColumnOrder };
}
