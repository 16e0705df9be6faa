// A run's check of its card takes only a few boards. This also makes it with a whole batch of `zero-gpu`, on any adapter.
import { messageOf } from '../src/base/errors.ts';
import { loadConfig } from '../src/config/load.ts';
import { CHECKED_EXAMPLES, requireAgreement } from '../src/device/agreement.ts';
import { startBackend, stopBackend } from '../src/device/backend.ts';
import { card } from '../src/device/webgpu/operation.ts';
import { withPool } from '../src/node/pool.ts';
import { probeOf } from '../src/train/probe.ts';
import { row, whole } from './measure.ts';

export async function benchAgreement(): Promise<void> {
  const { config } = loadConfig('zero-gpu');
  const backend = await startBackend('webgpu').catch((error) =>
    console.log(`Nothing is compared: ${messageOf(error)}`),
  );
  if (!backend) return;
  console.log(
    `The largest relative differences from wasm on ${backend.device}; it binds ${whole(card().mostBytes / 2 ** 20)} MiB`,
  );
  await withPool(1, async (pool) => {
    for (const boards of [CHECKED_EXAMPLES, config.training.batchSize]) {
      const found = Object.entries(await requireAgreement(config, 'fused', await probeOf(config, boards), pool));
      row(`${whole(boards)} boards`, found.map(([name, share]) => `${name} ${share.toExponential(1)}`).join(', '));
    }
  }).finally(() => stopBackend(backend));
}
