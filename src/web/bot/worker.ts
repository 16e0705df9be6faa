// The worker for a network with a kernel. It is built without the solver's WebAssembly.
import { kernelEvaluator } from '../../model/kernels.ts';
import { snapshotOf } from '../../model/model.ts';
import { serveNetwork } from './network-service.ts';

serveNetwork((model) => kernelEvaluator(snapshotOf(model)));
