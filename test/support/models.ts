import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, randomNormal } from '../../src/base/random.ts';
import { ENCODING } from '../../src/env/encoding.ts';
import { encodeModel } from '../../src/model/formats/model-file.ts';
import { mapWeights } from '../../src/model/network.ts';

/** Random weights, with biases and heads large enough that a fault in any of them shows. */
export function untrainedModel(rules = 'standard', type = 'gnn', size = {}) {
  const network = { type, width: 32, depth: 2, ...size };
  const random = createRandom('untrained', rules, type);
  const run = { name: 'untrained', seed: 0, iteration: 0, games: 0 };
  return {
    info: { rules, encoding: ENCODING, network, run, selfPlayOnly: true, packageVersion: '0.1.0' },
    weights: mapWeights(network, ({ spread }) => (spread <= 0.02 ? 0.1 : spread) * randomNormal(random)),
  };
}

export function saveModel(model, folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries(encodeModel(model))) writeFileSync(join(folder, name), contents);
  return folder;
}
