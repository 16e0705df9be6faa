import type { Metrics } from '../store/run-log.ts';

/** Keeps the log readable: six significant digits, and whole numbers as they are. */
export function rounded<Row extends Partial<Metrics>>(row: Row): Row {
  const round = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, round(value)])) as Row;
}
