import { range } from 'd3-array';
import { previewable } from '../../numerics/random.ts';
import { mutate, randomSubset, runSearch, searchSettings } from '../search.ts';
import { defineSelector } from './selector.ts';

/** The last temperature is this share of the first. */
const COOLED = 0.03;
/** So many steps are foreseen, on the guess that each is turned down. */
const FORESIGHT = 8;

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
    runSearch('Step', settings.steps, frame, settings, context, function* (given) {
      const { random, preview } = previewable(given.random);
      const space = { ...given, random };
      const foresee = (subset: number[], steps: number): void => {
        const ahead = { ...space, random: preview() };
        space.foresee(
          range(Math.min(steps, FORESIGHT)).map(() => {
            const next = mutate(subset, ahead);
            // The step then draws to decide.
            ahead.random();
            return next;
          }),
        );
      };
      let [current] = space.evaluate([randomSubset(space)]);
      // A worse set is accepted with a chance of exp(-loss / temperature), and the temperature falls geometrically.
      for (let step = 0; step < settings.steps; step++) {
        const temperature = settings.temperature * COOLED ** (step / settings.steps);
        const [next] = space.evaluate([mutate(current.subset, space)]);
        if (random() < Math.exp((next.fitness - current.fitness) / temperature)) current = next;
        foresee(current.subset, settings.steps - step - 1);
        yield current;
      }
    }),
});
