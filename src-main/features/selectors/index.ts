import { InputError } from '../../contract/errors.ts';
import { annealing } from './annealing.ts';
import { auto } from './auto.ts';
import { boruta } from './boruta.ts';
import { cfs } from './cfs.ts';
import { genetic } from './genetic.ts';
import { probes, pruning } from './filters.ts';
import { rfe } from './rfe.ts';
import type { Selector } from './selector.ts';

/** In the order that the window lists them. */
export const selectors: Selector[] = [auto, pruning, probes, boruta, cfs, rfe, annealing, genetic];

export function findSelector(name: string): Selector {
  const selector = selectors.find((candidate) => candidate.name === name);
  if (selector) return selector;
  const known = selectors.map((candidate) => candidate.name).join(', ');
  throw new InputError(`There is no selector "${name}". The selectors are: ${known}.`);
}
