// Plays the levels that need the solver, and coaches.
import { base64Bytes } from '../../base/bytes.ts';
import { answer } from '../../play/service.ts';
import { serve } from '../connection.ts';
import { webSolver } from '../solver.ts';

function noNetwork(): never {
  throw new Error('this worker has no network');
}

serve((base64Book: string) => {
  const solver = webSolver(base64Bytes(base64Book));
  return { answer: (request) => answer(request, { evaluator: noNetwork, solver: () => solver }) };
});
