// What the kernels for scoring and for learning both keep in their memory.
import { maskOf } from '../../../env/packed.ts';
import { LINES, type WinCondition, winnableTraits } from '../../../env/rules.ts';
import type { NetworkSettings } from '../../settings.ts';
import { ROWS, rowsByCode } from './features/vocabulary.ts';

export interface CommonExports {
  heapAddress(): number;
  lanesBytes(): number;
  preparePositions(lanes: number, lines: number, lineCells: number, traits: number, rowsByCode: number): void;
  prepareLayers(weights: number, rows: number, width: number, depth: number): void;
}

const PAGE = 65_536;
/** Two lines of the cache, which processors fetch together. */
const ALIGNMENT = 128;

export class Allocator {
  constructor(
    readonly memory: WebAssembly.Memory,
    private next: number,
  ) {}

  /** Growing the memory detaches every view of it, so take all before making one. */
  take(bytes: number): number {
    const address = Math.ceil(this.next / ALIGNMENT) * ALIGNMENT;
    this.next = address + bytes;
    this.memory.grow(Math.max(0, Math.ceil((this.next - this.memory.buffer.byteLength) / PAGE)));
    return address;
  }

  store(numbers: ArrayLike<number>): number {
    const address = this.take(2 * numbers.length);
    new Uint16Array(this.memory.buffer, address).set(numbers);
    return address;
  }
}

export interface Places {
  readonly lineCells: number;
  readonly rowsByCode: number;
  readonly weights: number;
}

export function writeRuleTables(allocator: Allocator, { rules }: WinCondition): Omit<Places, 'weights'> {
  return { lineCells: allocator.store(LINES[rules].map(maskOf)), rowsByCode: allocator.store(rowsByCode(rules)) };
}

export function prepareInstance(
  code: CommonExports,
  { width, depth }: NetworkSettings,
  condition: WinCondition,
  places: Places,
  lanes: number,
): void {
  const lines = LINES[condition.rules].length;
  code.preparePositions(lanes, lines, places.lineCells, winnableTraits(condition), places.rowsByCode);
  code.prepareLayers(places.weights, ROWS, width, depth);
}
