import { bytesOf } from '../base/bytes.ts';
import { InputError } from '../base/errors.ts';
import { pack } from '../env/packed.ts';
import { outcome, PLACE, sideToAct } from '../env/position.ts';
import { parseRecordLine } from '../env/reading/rows.ts';
import { type GameRecord, positionsOf } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import { joinSamples, POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, writeValueTarget } from '../model/sample.ts';
import { readLines } from '../node/files.ts';
import { isDatasetPath, readDataset } from '../store/dataset.ts';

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
export async function readDemonstrations(path: string, rules: Rules): Promise<Int32Array> {
  if (isDatasetPath(path)) return readDataset(path, rules);
  const games = readLines(path, (line) => {
    const record = parseRecordLine(line, rules);
    if (record.start.rules !== rules)
      throw new InputError(`this game has the ${record.start.rules} rules, but the run has the ${rules} ones`);
    return samplesOfRecord(record);
  });
  const samples = joinSamples(games);
  if (samples.length === 0) throw new InputError(`${path} holds no moves to learn from`);
  return samples;
}
