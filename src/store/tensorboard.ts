// A run's metrics as a TensorBoard event file: TFRecord frames around protocol buffers of the type `Event`.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PbfWriter } from 'pbf';
import { reasonOf } from '../node/files.ts';
import { METRICS, type Metric, type MetricsRow } from './run-log.ts';

/** A file's name ends in the time when it was made, since TensorBoard reads files in the order of their names. */
const EVENT_FILE = 'events.out.tfevents.quarto-zero';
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

const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 };
const SESSION_LOG = { status: 1 };
const START = 1;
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
  if (/_(loss|entropy|norm)$/.test(column)) return `loss/${column}`;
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

function eventsOf(began: number, rows: readonly MetricsRow[]): Buffer {
  const writeStart = (status: number, log: PbfWriter): void => log.writeVarintField(SESSION_LOG.status, status);
  return Buffer.concat([
    event(began, (message) => message.writeStringField(EVENT.fileVersion, FILE_VERSION)),
    // It makes TensorBoard drop what it has read from an earlier file.
    event(began, (message) => message.writeMessage(EVENT.sessionLog, writeStart, START)),
    ...rows.map((row) => eventOf(began, row)),
  ]);
}

/** Adds the rows that the file lacks. It gives false, and writes nothing, if the file holds another history. */
function append(path: string, rows: readonly MetricsRow[]): boolean {
  const old = readFileSync(path);
  if (old.length < FIRST_TIME_AT + 8) return false;
  const whole = eventsOf(old.readDoubleLE(FIRST_TIME_AT), rows);
  if (!whole.subarray(0, old.length).equals(old)) return false;
  appendFileSync(path, whole.subarray(old.length));
  return true;
}

/** Oldest first. */
function eventFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(EVENT_FILE))
    .sort();
}

/** Leaves an empty file in `folder` for each in `former`. TensorBoard's slower loader never gets past one that is gone. */
export function retireEvents(former: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const name of eventFiles(former)) writeFileSync(join(folder, name), '');
}

/** Makes the newest event file hold these rows. TensorBoard follows a file by its offset, so another history gets a new one. */
export function writeEvents(folder: string, rows: readonly MetricsRow[]): void {
  try {
    const newest = eventFiles(folder).at(-1);
    if (newest && append(join(folder, newest), rows)) return;
    retireEvents(folder, folder);
    const now = Date.now();
    writeFileSync(join(folder, `${EVENT_FILE}.${now}`), eventsOf(now / 1000 - (rows.at(-1)?.seconds ?? 0), rows));
  } catch (error) {
    throw new Error(`cannot write the TensorBoard events in ${folder}: ${reasonOf(error)}`);
  }
}
