import { findNamed } from '../../contract/settings.ts';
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

export const findSelector = (name: string): Selector => findNamed('selector', selectors, name);
