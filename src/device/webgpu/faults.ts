// A shader that fails gives zeros and throws nothing, so every read asks the device for its errors.

import { messageOf } from '../../base/errors.ts';

const SCOPES: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
const RESUMING = 'A run resumes from its last iteration, on any back end.';
const LESS_MEMORY =
  'Learning takes memory in proportion to training.batchSize, and self-play to selfPlay.games. ' +
  'To lower them, start a new run --from this one.';

/** Gives what a read gives, unless the device has failed at any time. */
type Check = <Result>(reading: Promise<Result>) => Promise<Result>;

function watch(device: GPUDevice): Check {
  let fault: string | undefined;
  const pushScopes = (): void => SCOPES.forEach((scope) => void device.pushErrorScope(scope));
  pushScopes();
  void device.lost.then(({ message }) => {
    fault ??= `was lost: ${message}\n${RESUMING}`;
  });
  return async (reading) => {
    const errors = Promise.all(SCOPES.map(() => device.popErrorScope()));
    pushScopes();
    const [data, found] = await Promise.allSettled([reading, errors]);
    // A lack of memory comes before the errors that follow from it.
    const [internal, memory, validation] = found.status === 'fulfilled' ? found.value : [];
    const cause = (memory ?? internal ?? validation)?.message.split('\n')[0];
    if (memory) fault ??= `is out of memory: ${cause}\n${RESUMING} ${LESS_MEMORY}`;
    if (cause) fault ??= `failed: ${cause}\n${RESUMING}`;
    if (data.status === 'rejected') fault ??= `failed: ${messageOf(data.reason)}\n${RESUMING}`;
    if (data.status === 'fulfilled' && !fault) return data.value;
    throw new Error(`the WebGPU device ${fault}`);
  };
}

const checks = new WeakMap<GPUDevice, Check>();

/** The first call starts to watch the device. */
export function checkOf(device: GPUDevice): Check {
  if (!checks.has(device)) checks.set(device, watch(device));
  return checks.get(device) as Check;
}
