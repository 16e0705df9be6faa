import { createRequire } from 'node:module';
import { parse } from 'csv-parse/sync';
import { InputError, located, messageOf, quote } from '../base/errors.ts';
import { unfenced } from '../base/text.ts';
import { plainNumbers } from './csv-numbers.ts';
import { readText } from './files.ts';

export type CsvRow = Readonly<Record<string, string | number | undefined>>;

// csv-writer's own types are TypeScript source that does not compile under `verbatimModuleSyntax`.
const csvWriter: {
  createArrayCsvStringifier(options: object): { stringifyRecords(records: readonly (readonly string[])[]): string };
} = createRequire(import.meta.url)('csv-writer');

const FORMULA = /^\s*[=+\-@]/;
const NEGATIVE_NUMBER = /^-\d*\.?\d+(e[+-]?\d+)?$/i;
const DELIMITERS = [',', ';', '\t', '|'];
const COMMENT = /^\s*"?#\s/;

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function formatCell(value: CsvRow[string]): string {
  if (typeof value !== 'string') return Number.isFinite(value) ? String(value) : '';
  // csv-writer quotes a field for a line feed, but not for a lone carriage return.
  const text = value.replace(/\r\n?/g, '\n');
  return FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

/** A whole table, with its header. Missing and infinite values are empty cells. */
export function formatCsv(columns: readonly string[], rows: readonly CsvRow[]): string {
  const records = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return csvWriter.createArrayCsvStringifier({}).stringifyRecords(records.map((cells) => cells.map(formatCell)));
}

function columnName(cell: string): string {
  return cell
    .replace(/^["'#\s]+|["'\s]+$/g, '')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

interface Line {
  readonly record: string[];
  readonly info: { readonly lines: number };
}

/**
 * The header and the lines under it. The header is the first line with a cell named `key`, or with any name if there
 * is no key. The delimiter is the one that it has most of. Lines above it, and `# ` comments, are passed over.
 */
function readTable(path: string, text: string, key: string | undefined): Line[] {
  const lines = unfenced(text).split('\n');
  const isKey = (name: string): boolean => (key === undefined ? name !== '' && name !== 'sep=' : name === key);
  const header = lines.findIndex((line) => line.split(/[,;\t|]/).some((cell) => isKey(columnName(cell))));
  if (header < 0 && !/[^\s,;"]/.test(text)) return [];
  if (header < 0) throw new InputError(`${path}: no line names the column ${quote(key ?? '')}`);
  const [delimiter] = DELIMITERS.toSorted((a, b) => lines[header].split(b).length - lines[header].split(a).length);
  // Blanking what is no part of the table keeps the lines' numbers.
  const table = lines.map((line, index) => (index < header || (index > header && COMMENT.test(line)) ? '' : line));
  const tolerant = { trim: true, relax_quotes: true, relax_column_count: true, skip_records_with_empty_values: true };
  try {
    return parse(table.join('\n'), { delimiter, info: true, ...tolerant }) as never;
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}

/**
 * The rows of a table by column name in snake case, also after a spreadsheet has saved it. `numbers` names the columns
 * that hold numbers, so that a note in another cannot pass for one; the first of them marks the header.
 * A last line that a kill cut short is left out.
 */
export function readCsv(path: string, numbers?: readonly string[]): Record<string, string>[] {
  const text = readText(path);
  const [header, ...lines] = readTable(path, text, numbers?.[0]);
  const columns = header?.record.map(columnName) ?? [];
  const twice = numbers?.find((name) => columns.indexOf(name) !== columns.lastIndexOf(name));
  if (twice) throw new InputError(`${path}:${header.info.lines}: two columns are named ${quote(twice)}`);
  if (!text.endsWith('\n') && (lines.at(-1)?.record.length ?? 0) < columns.findLastIndex(Boolean) + 1) lines.pop();
  const rows = lines.filter(({ record }) => record.join() !== header.record.join());
  const isNumeric = columns.map((name) => numbers?.includes(name) ?? true);
  const plain = plainNumbers(rows.flatMap(({ record }) => record.filter((_, index) => isNumeric[index])));
  const readCell = (cell: string, index: number): string => {
    if (cell.startsWith("'") && FORMULA.test(cell.slice(1))) return cell.slice(1);
    return isNumeric[index] ? plain(cell) : cell;
  };
  return rows.map(({ record, info }) =>
    located(`${path}:${info.lines}`, () => {
      if (record.slice(columns.length).some(Boolean)) {
        throw new InputError(`${record.length} values under ${columns.length} columns`);
      }
      return Object.fromEntries(columns.map((name, index) => [name, readCell(record[index] ?? '', index)]));
    }),
  );
}

/** The number in one column of a row that `readCsv` gave. An error names the row by `place`. */
export function numberIn(cells: Readonly<Record<string, string>>, column: string, place: string): number {
  const cell = cells[column] ?? '';
  if (cell !== '' && Number.isFinite(Number(cell))) return Number(cell);
  throw new InputError(`${place}: "${column}" must be a number, not ${quote(cell)}`);
}
