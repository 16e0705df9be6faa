// Runs one of our graphs, with the gradients of backward.ts.

import type { WinCondition } from '../../env/rules.ts';
import type { Term } from '../../model/graph.ts';
import type { HeadName } from '../../model/loss.ts';
import { graphOf, kernelOf, type NetworkGraph } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { runBackward } from './backward.ts';
import { runForward } from './forward.ts';
import type { HeadTensors, RunInputs, Runner } from './runner.ts';
import { View } from './view.ts';

/** The terms that are trained. */
export function headTerms({ trained, logits, value, actionValues }: NetworkGraph): [HeadName, Term][] {
  return Object.entries(trained ?? { policy: logits, value, actionValues }) as [HeadName, Term][];
}

export function graphRunner(network: NetworkSettings, condition: WinCondition): Runner {
  // Turns are scored by a kernel alone; their graph gives the policy and the value that follow.
  const givesChances = graphOf(network, condition).actionValues.shape.length > 2;
  return {
    network,
    method: givesChances ? 'questions' : 'puct',
    evaluate(inputs: RunInputs): HeadTensors {
      const { logits, value, actionValues } = graphOf(network, condition, inputs.slots);
      const terms = givesChances ? [logits, value, actionValues] : [logits, value];
      // The graph of a network with a kernel is that kernel's reference, so it borrows nothing from it.
      const values = runForward(terms, { ...inputs, takesShortcuts: !kernelOf(network) });
      const found = terms.map((term) => (values.get(term) as View).tensor);
      return { policy: found[0], value: found[1], actionValues: found[2] };
    },
    gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, View> {
      const heads = headTerms(graphOf(network, condition, inputs.slots));
      const values = runForward(
        heads.map(([, term]) => term),
        { ...inputs, takesShortcuts: true },
      );
      const found = ofHeads(Object.fromEntries(heads.map(([name, term]) => [name, values.get(term)?.tensor])));
      const seeds = heads.flatMap(([name, term]): [Term, View][] =>
        found[name] ? [[term, new View(found[name])]] : [],
      );
      return runBackward(values, new Map(seeds));
    },
  };
}
