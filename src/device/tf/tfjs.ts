// The parts of TF.js that we use. The whole of it is more than twice as large to install.
export * from '@tensorflow/tfjs-core';
export * from '@tensorflow/tfjs-layers';
