// Chooses a run's back end and engine, and checks them before any training.

import { InputError, messageOf } from '../base/errors.ts';
import { type EngineName, engineNameOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { CHECKED_EXAMPLES, type MakeProbe, requireAgreement } from './agreement.ts';
import { type BACKENDS, type Backend, type BackendChoice, startBackend, stopBackend } from './backend.ts';
import type { Engine, EngineSettings } from './engine.ts';
import { requireMemory } from './memory.ts';
import { simdEngine } from './simd-engine.ts';
import { fusedEngine, tensorEngine } from './tensor-engine.ts';
import { requireTrainable } from './tf/layer-checks.ts';

type Settings = EngineSettings & { readonly backend: (typeof BACKENDS)[number] };

interface EngineKind {
  /** What `backend: auto` tries, in this order. */
  readonly auto: readonly BackendChoice[];
  create(settings: EngineSettings, backend: Backend, pool: Pool): Engine;
  /** Throws if the network cannot learn on this thread's back end. */
  check?(network: NetworkSettings, backend: Backend): Promise<void>;
}

const ANY_BACKEND = ['nativeCard', 'webgpuCard', 'native', 'wasm'] as const;

const ENGINES: Readonly<Record<EngineName, EngineKind>> = {
  // No back end of TF.js is as fast as this kernel.
  simd: { auto: ['wasm'], create: simdEngine },
  // The native binding has no fused operations.
  fused: { auto: ['webgpuCard', 'wasm'], create: fusedEngine },
  graph: { auto: ANY_BACKEND, create: tensorEngine },
  layers: { auto: ANY_BACKEND, create: tensorEngine, check: requireTrainable },
};

function choicesFor({ backend }: Settings, { auto }: EngineKind): readonly BackendChoice[] {
  // The kind of card that suits the network comes first.
  if (backend === 'gpu') return auto[0] === 'webgpuCard' ? ['webgpuCard', 'nativeCard'] : ['nativeCard', 'webgpuCard'];
  return backend === 'auto' ? auto : [backend];
}

/** The caller stops the engine's back end. `warn` hears of a card that was passed over for another back end. */
export async function openEngine(
  settings: Settings,
  pool: Pool,
  makeProbe: MakeProbe,
  warn?: (message: string) => void,
): Promise<Engine> {
  const kind = ENGINES[engineNameOf(settings.network)];

  async function open(backend: Backend): Promise<Engine> {
    try {
      await kind.check?.(settings.network, backend);
      const engine = kind.create(settings, backend, pool);
      // A card does not say how much memory it has, and a faulty shader gives wrong numbers in silence.
      if (backend.name === 'webgpu')
        await requireAgreement(settings, engine.offload ?? 'padded', await makeProbe(CHECKED_EXAMPLES), pool);
      else if (kind.create !== simdEngine) await requireMemory(settings, engine, pool.workers, makeProbe);
      return engine;
    } catch (error) {
      await stopBackend(backend);
      throw error instanceof InputError ? error : new Error(`${backend.device}: ${messageOf(error)}`);
    }
  }

  const faults: unknown[] = [];
  const passedOver: unknown[] = [];
  for (const choice of choicesFor(settings, kind)) {
    let backend: Backend | undefined;
    try {
      backend = await startBackend(choice);
      const engine = await open(backend);
      for (const fault of passedOver)
        warn?.(`${engine.backend.name} is used, and not a faster back end: ${messageOf(fault)}`);
      return engine;
    } catch (error) {
      // A user who has named an adapter wants no other back end.
      if (!backend && error instanceof InputError) throw error;
      faults.push(error);
      // To `auto`, a machine with no card is nothing to remark on.
      if (settings.backend === 'gpu' || backend?.name === 'webgpu') passedOver.push(error);
    }
  }
  if (settings.backend !== 'gpu' && faults.at(-1) instanceof InputError) throw faults.at(-1);
  const causes = faults.map((fault) => `${faults.length > 1 ? '\n- ' : ' '}${messageOf(fault)}`).join('');
  throw new Error(`back end "${settings.backend}":${causes}\nSee docs/gpu.md, or use --backend wasm.`);
}
