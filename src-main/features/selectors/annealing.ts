import { mutate, randomSubset, runSearch, searchSettings } from '../search.ts';
import { defineSelector } from './selector.ts';

/** The last temperature is this share of the first. */
const COOLED = 0.03;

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
  select: (frame, settings, context) =>
    runSearch('Step', settings.steps, frame, settings, context, function* (space) {
      let [current] = space.evaluate([randomSubset(space)]);
      // A worse set is accepted with a chance of exp(-loss / temperature), and the temperature falls geometrically.
      for (let step = 0; step < settings.steps; step++) {
        const temperature = settings.temperature * COOLED ** (step / settings.steps);
        const [next] = space.evaluate([mutate(current.subset, space)]);
        if (space.random() < Math.exp((next.fitness - current.fitness) / temperature)) current = next;
        yield current;
      }
    }),
});
