import {
  type Candidate,
  mutate,
  randomSubset,
  runSearch,
  searchSettings,
  type SearchSpace,
} from '../search.ts';
import { defineSelector } from './selector.ts';

/** The last temperature is this share of the first. */
const COOLED = 0.03;

/** A worse set is accepted with a chance of exp(-loss / temperature), and the temperature falls geometrically. */
function* anneal(space: SearchSpace, steps: number, hottest: number): Generator<Candidate> {
  let [current] = space.evaluate([randomSubset(space)]);
  for (let step = 0; step < steps; step++) {
    const temperature = hottest * COOLED ** (step / steps);
    const [next] = space.evaluate([mutate(current.subset, space)]);
    if (space.random() < Math.exp((next.fitness - current.fitness) / temperature)) current = next;
    yield current;
  }
}

export const annealing = defineSelector({
  name: 'annealing',
  title: 'Annealing',
  summary:
    'Simulated annealing: changes one feature at a time, and early on accepts some changes for the worse.',
  settings: {
    steps: { type: 'integer', label: 'Steps', help: 'The changes tried.', default: 400, min: 1, max: 20_000 },
    temperature: {
      type: 'number',
      label: 'Temperature',
      help: 'At the start, a change that loses this much AUC is accepted about one time in three.',
      default: 0.002,
      min: 1e-6,
      max: 1,
    },
    ...searchSettings,
  },
  select(frame, settings, context) {
    const { steps, temperature } = settings;
    const walk = (space: SearchSpace): Iterable<Candidate> => anneal(space, steps, temperature);
    return runSearch({ step: 'Step', stepCount: steps, walk }, frame, settings, context);
  },
});
