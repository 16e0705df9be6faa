// The softmax of a win, a draw and a loss. TF.js's own gives each row a whole workgroup, and with over 65,535 rows runs past their end.

import { sizeOf } from '../../model/graph.ts';
import { BINDINGS, GROUP, webGpuOperation } from './operation.ts';

const SHADER = /* wgsl */ `
alias Float = f32;
alias Item = u32;
${BINDINGS}
// \`first\` is the number of rows.
@compute @workgroup_size(${GROUP}) fn softmax(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= first) { return; }
  let logits = vec3f(floats[3 * id.x], floats[3 * id.x + 1], floats[3 * id.x + 2]);
  let odds = exp(logits - max(logits.x, max(logits.y, logits.z)));
  let chances = odds / (odds.x + odds.y + odds.z);
  floats[3 * id.x] = chances.x;
  floats[3 * id.x + 1] = chances.y;
  floats[3 * id.x + 2] = chances.z;
}
`;

export const softmaxOfThree = webGpuOperation('QuartoZeroChances', (gpu, { logits }) => {
  const [length, tensor] = [sizeOf(logits.shape), gpu.output(logits.shape)];
  gpu.run({
    shader: SHADER,
    floats: length,
    words: [],
    wordCount: 0,
    items: new Uint32Array(),
    inputs: [{ tensor: logits, at: 0, length }],
    calls: [{ entry: 'softmax', first: length / 3, threads: length / 3 }],
    outputs: [{ tensor, at: 0, length }],
  });
  return [tensor];
});
