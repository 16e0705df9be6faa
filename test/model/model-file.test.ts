import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeModel, encodeModel } from '../../src/model/formats/model-file.ts';
import { untrainedModel } from '../support/models.ts';
import { mutationsOf, unlessRefused } from '../support/mutations.ts';

const files = encodeModel(untrainedModel('standard', 'pair'));
const manifest = { ...JSON.parse(files['model.json']), weightsManifest: [] };

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

const replacements = fc.tuple(fc.constantFrom(...pathsIn(manifest)), fc.jsonValue({ maxDepth: 1 }));
const replaced = replacements.map(([path, value]) => {
  const copy = structuredClone(manifest);
  path.slice(0, -1).reduce((part, key) => part[key], copy)[path.at(-1)] = value;
  return JSON.stringify(copy);
});

test('a damaged model.json gives a whole model that survives a round trip, or a complaint', () => {
  fc.assert(
    fc.property(fc.oneof(replaced, mutationsOf(fc.constant(JSON.stringify(manifest)))), (json) => {
      const model = unlessRefused(() => decodeModel(json, files['weights.bin']));
      if (!model) return;
      const { run, selfPlayOnly } = model.info;
      expect([run.name, run.iteration, selfPlayOnly].map((part) => typeof part)).toEqual([
        'string',
        'number',
        'boolean',
      ]);
      const again = encodeModel(model);
      expect(JSON.stringify(decodeModel(again['model.json'], again['weights.bin']).info)).toBe(
        JSON.stringify(model.info),
      );
    }),
    { numRuns: 600 },
  );
});
