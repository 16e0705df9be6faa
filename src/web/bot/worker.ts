// It is built without the solver's WebAssembly.
import { fusedEvaluator } from '../../model/kernels.ts';
import { serveNetwork } from './network-service.ts';

serveNetwork(fusedEvaluator);
