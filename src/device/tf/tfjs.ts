// The parts of TF.js that we use. The whole of it is more than twice as large to install.
import { reshape, sign, stridedSlice, Tensor, transpose } from '@tensorflow/tfjs-core';

export * from '@tensorflow/tfjs-core';
export * from '@tensorflow/tfjs-layers';

// tfjs-layers calls these as methods of tensors, as in its orthogonal initializer, but only the whole of TF.js adds them.
const flatten = (tensor: Tensor): Tensor => reshape(tensor, [-1]);
for (const [name, operation] of Object.entries({ flatten, reshape, sign, stridedSlice, transpose })) {
  (Tensor.prototype as unknown as Record<string, unknown>)[name] ??= function (this: Tensor, ...args: unknown[]) {
    return Reflect.apply(operation, undefined, [this, ...args]);
  };
}
