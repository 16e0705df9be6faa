import { bytesOf } from '../base/bytes.ts';
import { InputError } from '../base/errors.ts';
import type { FullConfig } from '../config/schema.ts';
import { pack } from '../env/packed.ts';
import { outcome, PLACE, sideToAct } from '../env/position.ts';
import { parseRecordLine } from '../env/reading/rows.ts';
import { type GameRecord, positionsOf } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import { methodOf } from '../methods/index.ts';
import type { Target } from '../model/loss.ts';
import { joinSamples, POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, writeValueTarget } from '../model/sample.ts';
import { readLines } from '../node/files.ts';
import { isDatasetPath, readDataset } from '../store/dataset.ts';
import { gamesOf } from '../store/records.ts';

const ROWS_AT_ONCE = 4096;

type Warn = (message: string) => void;

/** The action played is the policy target. An unfinished game has no value target. */
function samplesOfRecord(record: GameRecord): Int32Array {
  const positions = positionsOf(record);
  const winner = outcome(positions[record.actions.length]);
  const samples = new Int32Array(record.actions.length * SAMPLE_WORDS);
  const bytes = bytesOf(samples);
  for (const [index, action] of record.actions.entries()) {
    const side = sideToAct(positions[index]);
    pack(positions[index], samples, index * SAMPLE_WORDS);
    bytes[index * SAMPLE_BYTES + POLICY_TARGET + (action % PLACE)] = 255;
    if (winner !== undefined)
      writeValueTarget(bytes, index * SAMPLE_BYTES, Number(winner === side), Number(winner === 1 - side));
  }
  return samples;
}

/** The samples of a dataset, or of a file of game records. */
export async function readDemonstrations(path: string, rules: Rules, warn?: Warn): Promise<Int32Array> {
  if (isDatasetPath(path)) return readDataset(path, rules);
  const games = readLines(
    path,
    (line) => {
      const record = parseRecordLine(line, rules);
      if (record.start.rules !== rules)
        throw new InputError(`this game has the ${record.start.rules} rules, but the run has the ${rules} ones`);
      return samplesOfRecord(record);
    },
    gamesOf(path, rules, warn),
  );
  const samples = joinSamples(games);
  if (samples.length === 0) throw new InputError(`${path} holds no moves to learn from`);
  return samples;
}

function teaches(target: Target): boolean {
  return target.weight > 0 && ('counts' in target ? target.counts : target.mask).some((count) => count > 0);
}

/** The config's demonstrations, if it names any. They must hold something for its network to learn. */
export async function demonstrationsOf(
  { demonstrations: { file }, rules, network, training }: FullConfig,
  warn?: Warn,
): Promise<Int32Array | undefined> {
  if (file === '') return undefined;
  const samples = await readDemonstrations(file, rules, warn);
  const method = methodOf(network);
  const weights = { value: training.valueWeight, actionValues: training.actionValueWeight };
  for (let at = 0; at < samples.length; at += ROWS_AT_ONCE * SAMPLE_WORDS) {
    const targets = method.targetsOf(samples.subarray(at, at + ROWS_AT_ONCE * SAMPLE_WORDS), weights);
    if (Object.values(targets).some(teaches)) return samples;
  }
  throw new InputError(
    `${file} has no row that the ${network.type} network learns from. A row of zeros is no target, ` +
      'an unfinished game has no value, and docs/data.md says which rows each network uses',
  );
}
