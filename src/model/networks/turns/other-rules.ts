// Carries weights from one rule set to the other. It works as far as the two describe positions alike.

import type { Rules } from '../../../env/rules.ts';
import { firstCodes } from './features/counting.ts';
import { featuresOf } from './features/definitions.ts';
import { ROWS, rowsByCode } from './features/vocabulary.ts';

/** For each feature, by its name and its fields: the embedding's row for each combination. */
function rowsByFeature(rules: Rules): Map<string, Uint16Array> {
  const features = featuresOf(rules);
  const firsts = firstCodes(features);
  return new Map(
    features.map(({ name, sizes }, index) => [
      JSON.stringify([name, sizes]),
      rowsByCode(rules).subarray(firsts[index], firsts[index + 1]),
    ]),
  );
}

export function changeRules(to: Rules, from: Rules, parameters: ReadonlyMap<string, Float32Array>): void {
  const target = parameters.get('embedding') as Float32Array;
  const [source, width] = [target.slice(), target.length / ROWS];
  target.fill(0);
  const known = rowsByFeature(from);
  for (const [feature, rows] of rowsByFeature(to)) {
    // The rare combinations share a row, which gets their mean.
    const sharers = new Map<number, number>();
    for (const row of rows) sharers.set(row, (sharers.get(row) ?? 0) + 1);
    for (const [combination, old] of known.get(feature)?.entries() ?? []) {
      const row = rows[combination];
      for (let at = 0; at < width; at++) target[row * width + at] += source[old * width + at] / (sharers.get(row) ?? 1);
    }
  }
}
