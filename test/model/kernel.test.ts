import { beforeAll, describe, expect, test } from 'vitest';
import { backendReady } from '../../src/device/tf/backend.ts';
import { tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { kernelOf, splitWeights } from '../../src/model/network.ts';
import { untrainedModel } from '../support/models.ts';
import { evaluateAll, largestDifference, mixedPositions, randomSamples, relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

describe.each([
  ['pair', 'standard', 4, { width: 32, depth: 2 }],
  ['pair', 'advanced', 4, { width: 64, depth: 3 }],
  ['pair', 'standard', 2, { width: 32, depth: 1 }],
  ['dual', 'standard', 4, { width: 32, depth: 2 }],
])('the fused kernel for %s, %s rules, %i attributes, %o', (type, rules, attributes, size) => {
  const { info, weights } = untrainedModel(rules, type, size);
  const snapshot = { network: info.network, condition: { rules, attributes }, weights };

  test('evaluates as TF.js does', async () => {
    const positions = mixedPositions(rules, 200);
    const reference = evaluateAll(await tensorEvaluator(snapshot), positions);
    expect(largestDifference(evaluateAll(kernelEvaluator(snapshot), positions), reference)).toBeLessThan(1e-4);
  });

  test('has the losses and gradients that TF.js finds', async () => {
    const samples = randomSamples(mixedPositions(rules, 24));
    const lossWeights = { value: 0.7, actionValues: 0.3 };
    const fused = kernelOf(info.network).gradients(snapshot, samples, lossWeights);
    const graph = await graphGradients(snapshot, samples, lossWeights);
    for (const name of Object.keys(graph.losses)) expect(fused.losses[name]).toBeCloseTo(graph.losses[name], 2);
    const fusedParts = splitWeights(info.network, fused.gradients);
    for (const [name, part] of splitWeights(info.network, graph.gradients)) {
      if (part.some((value) => value !== 0))
        expect(relativeDistance(fusedParts.get(name), part), name).toBeLessThan(2e-3);
      else expect(fusedParts.get(name).map(Math.abs), name).toEqual(part.map(Math.abs));
    }
  });
});
