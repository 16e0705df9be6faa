// The plain twin of src/device/tf/backward.ts: TF.js differentiates the forward pass by itself.
import * as tf from '@tensorflow/tfjs';
import { runForward } from '../../src/device/tf/forward.ts';
import { gradientTensors } from '../../src/device/tf/gradients.ts';
import { headTerms } from '../../src/device/tf/graph-runner.ts';
import { standInLoss } from '../../src/device/tf/layers-runner.ts';
import { View } from '../../src/device/tf/view.ts';
import { graphOf } from '../../src/model/network.ts';

// The stock gradient gives each tied element the whole gradient.
tf.unregisterGradient(tf.Max);
tf.registerGradient({
  kernelName: tf.Max,
  inputsToSave: ['x'],
  outputsToSave: [true],
  gradFunc(dy, [x, top], { reductionIndices: axis }) {
    const reached = tf.cast(tf.equal(x, top), 'float32');
    return { x: () => tf.mul(reached, tf.div(dy, tf.sum(reached, axis, true))) };
  },
});

// The stock gradient takes a pass for every row of the table.
tf.unregisterGradient(tf.GatherV2);
tf.registerGradient({
  kernelName: tf.GatherV2,
  inputsToSave: ['x', 'indices'],
  gradFunc: (dy, [table, rows]) => ({
    x: () =>
      tf.matMul(
        tf.cast(tf.oneHot(tf.reshape(rows, [-1]), table.shape[0]), 'float32'),
        tf.reshape(dy, [rows.size, -1]),
        true,
      ),
  }),
});

export function stockGradients({ network, condition, weights }, samples, lossWeights) {
  function gradients({ parameters, states, slots }, ofHeads) {
    const heads = headTerms(graphOf(network, condition, slots));
    const byName = (tensors) => new Map([...parameters.keys()].map((name, index) => [name, new View(tensors[index])]));
    function loss(...tensors) {
      const values = runForward(
        heads.map(([, term]) => term),
        { parameters: byName(tensors), states, takesShortcuts: true },
      );
      return standInLoss(Object.fromEntries(heads.map(([name, term]) => [name, values.get(term).tensor])), ofHeads);
    }
    return byName(tf.grads(loss)([...parameters.values()].map(({ tensor }) => tensor)));
  }
  return tf.tidy(() =>
    gradientTensors({ network, gradients }, tf.tensor(weights), samples, lossWeights, 'split').gradients.dataSync(),
  );
}
