// A shader that fails gives zeros and throws nothing, so every read asks the device for its errors.

import { messageOf } from '../../base/errors.ts';

const SCOPES: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
const RESUMING = 'A run resumes from its last iteration, on any back end.';

/** The caller knows which setting, if any, would have needed less. */
export class OutOfMemoryError extends Error {
  constructor(cause?: string) {
    super(`the WebGPU device is out of memory: ${cause}\nClose other programs that use the card. ${RESUMING}`);
  }
}

/** Gives what a read gives, unless the device has failed at any time. */
type Check = <Result>(reading: Promise<Result>) => Promise<Result>;

function watch(device: GPUDevice): Check {
  let fault: Error | undefined;
  const failure = (what: string): Error => new Error(`the WebGPU device ${what}\n${RESUMING}`);
  const pushScopes = (): void => SCOPES.forEach((scope) => void device.pushErrorScope(scope));
  pushScopes();
  void device.lost.then(({ message }) => {
    fault ??= failure(`was lost: ${message}`);
  });
  const create = device.createBuffer.bind(device);
  // A buffer that is mapped at its creation, as for every upload of TF.js, throws in place of an error of the device.
  device.createBuffer = (wanted) => {
    try {
      return create(wanted);
    } catch (error) {
      throw error instanceof RangeError ? new OutOfMemoryError(error.message) : error;
    }
  };
  return async (reading) => {
    const errors = Promise.all(SCOPES.map(() => device.popErrorScope()));
    pushScopes();
    const [data, found] = await Promise.allSettled([reading, errors]);
    // A lack of memory comes before the errors that follow from it.
    const [internal, memory, validation] = found.status === 'fulfilled' ? found.value : [];
    const cause = (memory ?? internal ?? validation)?.message.split('\n')[0];
    if (memory) fault ??= new OutOfMemoryError(cause);
    if (cause) fault ??= failure(`failed: ${cause}`);
    if (data.status === 'rejected') fault ??= failure(`failed: ${messageOf(data.reason)}`);
    if (data.status === 'fulfilled' && !fault) return data.value;
    throw fault;
  };
}

const checks = new WeakMap<GPUDevice, Check>();

/** The first call starts to watch the device. */
export function checkOf(device: GPUDevice): Check {
  if (!checks.has(device)) checks.set(device, watch(device));
  return checks.get(device) as Check;
}
