// A run's metrics as a TensorBoard event file: TFRecord frames around protocol buffers of the type `Event`.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PbfWriter } from 'pbf';
import { reasonOf } from '../node/files.ts';
import { METRICS, type Metric, type MetricsRow } from './run-log.ts';

export const EVENT_FILE = 'events.out.tfevents.quarto-zero';
const FILE_VERSION = 'brain.Event:2';
/** After the first frame's length, its checksum, and the key of the event's first field. */
const FIRST_TIME_AT = 8 + 4 + 1;

const CRC_32C = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0x82f63b78 : crc >>> 1;
  return crc;
});

function withChecksum(bytes: Uint8Array): Buffer {
  const crc = ~bytes.reduce((sum, byte) => CRC_32C[(sum ^ byte) & 255] ^ (sum >>> 8), ~0);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return Buffer.concat([bytes, masked]);
}

const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };

function event(time: number, writeFields: (message: PbfWriter) => void): Buffer {
  const message = new PbfWriter();
  message.writeDoubleField(EVENT.wallTime, time);
  writeFields(message);
  const body = message.finish();
  const length = Buffer.alloc(8);
  length.writeUInt32LE(body.length);
  return Buffer.concat([withChecksum(length), withChecksum(body)]);
}

/** TensorBoard puts the tags with one prefix side by side. */
function tagOf(column: Metric): string {
  if (column.endsWith('_loss')) return `loss/${column}`;
  if (/^(policy|search)_/.test(column)) return `mistakes/${column}`;
  if (column.startsWith('arena_')) return `arena/${column}`;
  return `${column.includes('second') ? 'time' : 'run'}/${column}`;
}

function writeValue([column, value]: [Metric, number], message: PbfWriter): void {
  message.writeStringField(VALUE.tag, tagOf(column));
  message.writeFloatField(VALUE.simpleValue, value);
}

function writeSummary(row: MetricsRow, message: PbfWriter): void {
  for (const column of METRICS) {
    const value = row[column];
    if (column !== 'iteration' && value !== undefined) message.writeMessage(SUMMARY.value, writeValue, [column, value]);
  }
}

function eventOf(began: number, row: MetricsRow): Buffer {
  return event(began + row.seconds, (message) => {
    message.writeVarintField(EVENT.step, row.iteration);
    message.writeMessage(EVENT.summary, writeSummary, row);
  });
}

/** Makes the file hold these rows. It only grows while they do, since TensorBoard follows a file by its offset. */
export function writeEvents(folder: string, rows: readonly MetricsRow[]): void {
  const path = join(folder, EVENT_FILE);
  try {
    const old = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const began =
      old.length >= FIRST_TIME_AT + 8
        ? old.readDoubleLE(FIRST_TIME_AT)
        : Date.now() / 1000 - (rows.at(-1)?.seconds ?? 0);
    const header = event(began, (message) => message.writeStringField(EVENT.fileVersion, FILE_VERSION));
    const whole = Buffer.concat([header, ...rows.map((row) => eventOf(began, row))]);
    if (whole.subarray(0, old.length).equals(old)) appendFileSync(path, whole.subarray(old.length));
    else writeFileSync(path, whole);
  } catch (error) {
    throw new Error(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
