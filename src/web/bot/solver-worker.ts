// Plays the levels that need the solver, and coaches.
import { answer } from '../../play/service.ts';
import { serve } from '../connection.ts';
import { webSolver } from '../solver.ts';

function noNetwork(): never {
  throw new Error('this worker has no network');
}

serve((base64Book: string) => {
  const solver = webSolver(Uint8Array.from(atob(base64Book), (mark) => mark.charCodeAt(0)));
  return { answer: (request) => answer(request, { evaluator: noNetwork, solver: () => solver }) };
});
