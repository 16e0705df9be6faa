// The gradients of convolutions on wasm, where TF.js lacks those of filters and is slow at those of images.

import '@tensorflow/tfjs-backend-wasm';
import { matrixProduct } from './operations.ts';
import * as tf from './tfjs.ts';

type Geometry = tf.backend_util.Conv2DInfo;
type Settings = tf.Conv2DBackpropFilterAttrs & tf.DepthwiseConv2dNativeBackpropInputAttrs;

/** A patch is what the filter sees from one place of the output. Calls `visit` for each pixel of each, by its place there and in the images. */
function forEachPixel(of: Geometry, visit: (inPatches: number, inImages: number) => void): void {
  let at = 0;
  for (let image = 0; image < of.batchSize; image++) {
    for (let place = 0; place < of.outHeight * of.outWidth; place++) {
      const top = Math.floor(place / of.outWidth) * of.strideHeight - of.padInfo.top;
      const left = (place % of.outWidth) * of.strideWidth - of.padInfo.left;
      for (let tap = 0; tap < of.filterHeight * of.filterWidth; tap++, at += of.inChannels) {
        const row = top + Math.floor(tap / of.filterWidth) * of.dilationHeight;
        const column = left + (tap % of.filterWidth) * of.dilationWidth;
        if (row >= 0 && row < of.inHeight && column >= 0 && column < of.inWidth)
          visit(at, ((image * of.inHeight + row) * of.inWidth + column) * of.inChannels);
      }
    }
  }
}

function patchShape(of: Geometry): [number, number] {
  return [of.batchSize * of.outHeight * of.outWidth, of.filterHeight * of.filterWidth * of.inChannels];
}

function patchesOf(x: tf.Tensor, of: Geometry): tf.Tensor {
  const [images, patches] = [x.dataSync(), new Float32Array(tf.util.sizeFromShape(patchShape(of)))];
  forEachPixel(of, (to, from) => {
    for (let channel = 0; channel < of.inChannels; channel++) patches[to + channel] = images[from + channel];
  });
  return tf.tensor(patches, patchShape(of));
}

/** The way back: each pixel gets the sum of its copies. */
function imagesOf(tensor: tf.Tensor, of: Geometry): tf.Tensor {
  const [patches, images] = [tensor.dataSync(), new Float32Array(tf.util.sizeFromShape(of.inShape))];
  forEachPixel(of, (from, to) => {
    for (let channel = 0; channel < of.inChannels; channel++) images[to + channel] += patches[from + channel];
  });
  return tf.tensor(images, of.inShape);
}

/** `compute` gets the images or the filter, whichever is given, and the output's gradient as a row for each patch. */
function register(
  kernelName: string,
  isDepthwise: boolean,
  compute: (given: tf.Tensor, dy: tf.Tensor, of: Geometry) => tf.Tensor,
): void {
  if (tf.getKernel(kernelName, 'wasm')) tf.unregisterKernel(kernelName, 'wasm');
  tf.registerKernel({
    kernelName,
    backendName: 'wasm',
    kernelFunc({ inputs, attrs }): tf.Tensor {
      const { x, filter, dy } = inputs as Record<string, tf.Tensor4D>;
      const {
        inputShape = x.shape,
        filterShape = filter.shape,
        strides,
        dilations = 1,
        pad,
      } = attrs as unknown as Settings;
      const of = tf.backend_util.computeConv2DInfo(
        inputShape,
        filterShape,
        strides,
        dilations,
        pad,
        undefined,
        isDepthwise,
      );
      return tf.tidy(() =>
        tf.reshape(compute(x ?? filter, tf.reshape(dy, [-1, of.outChannels]), of), x ? filterShape : inputShape),
      );
    },
  });
}

register(tf.Conv2DBackpropFilter, false, (x, dy, of) => matrixProduct(patchesOf(x, of), dy, 'first'));
register(tf.Conv2DBackpropInput, false, (filter, dy, of) =>
  imagesOf(matrixProduct(dy, tf.reshape(filter, [-1, of.outChannels]), 'second'), of),
);

/** Each channel of a depthwise convolution has outputs of its own: [patches, taps, channels, outputs of each]. */
function byChannel(x: tf.Tensor, taps: number, outputs: number, of: Geometry): tf.Tensor {
  return tf.reshape(x, [-1, taps, of.inChannels, outputs]);
}

register(tf.DepthwiseConv2dNativeBackpropFilter, true, (x, dy, of) => {
  const [taps, outputs] = [of.filterHeight * of.filterWidth, of.outChannels / of.inChannels];
  return tf.sum(tf.mul(byChannel(patchesOf(x, of), taps, 1, of), byChannel(dy, 1, outputs, of)), 0);
});
register(tf.DepthwiseConv2dNativeBackpropInput, true, (filter, dy, of) => {
  const [taps, outputs] = [of.filterHeight * of.filterWidth, of.outChannels / of.inChannels];
  return imagesOf(tf.sum(tf.mul(byChannel(filter, taps, outputs, of), byChannel(dy, 1, outputs, of)), 3), of);
});
