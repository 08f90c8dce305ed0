import { range } from 'd3-array';
import type { Random } from '../../numerics/random.ts';
import { type Candidate, mutate, randomSubset, runSearch, searchSettings } from '../search.ts';
import { defineSelector } from './selector.ts';

/** The fittest pass unchanged into the next generation. */
const ELITE = 2;

/** Uniform crossover: a child has what its parents share, and each of their other features by the toss of a coin. */
function cross(mother: number[], father: number[], random: Random): number[] {
  const shared = (column: number): boolean => mother.includes(column) && father.includes(column);
  const child = [...new Set([...mother, ...father])].filter((column) => shared(column) || random() < 0.5);
  return child.length > 0 ? child : mother;
}

const fittestFirst = (a: Candidate, b: Candidate): number => b.fitness - a.fitness;

export const genetic = defineSelector({
  name: 'genetic',
  title: 'Genetic',
  summary: 'A genetic algorithm: breeds a population of feature sets, favouring those that score best.',
  settings: {
    generations: {
      type: 'integer',
      label: 'Generations',
      help: 'The rounds of breeding.',
      default: 20,
      min: 1,
      max: 1000,
    },
    population: {
      type: 'integer',
      label: 'Population',
      help: 'The sets in a generation.',
      default: 24,
      min: 4,
      max: 1000,
    },
    mutation: {
      type: 'number',
      label: 'Mutation',
      help: 'The chance that a child gains, loses or swaps one feature at random.',
      default: 0.7,
      min: 0,
      max: 1,
    },
    ...searchSettings,
  },
  select: (frame, settings, context) =>
    runSearch('Generation', settings.generations, frame, settings, context, function* (space) {
      const { random, evaluate } = space;
      const { population: size, generations, mutation } = settings;
      let population = evaluate(range(size).map(() => randomSubset(space)));
      population.sort(fittestFirst);
      // The winner of a tournament of two is the one nearer the top.
      const parent = (): number[] => population[Math.floor(size * Math.min(random(), random()))].subset;
      for (let generation = 1; generation < generations; generation++) {
        const children = range(size - ELITE).map(() => {
          const child = cross(parent(), parent(), random);
          return random() < mutation ? mutate(child, space) : child;
        });
        space.foresee(children);
        yield population[0];
        population = [...population.slice(0, ELITE), ...evaluate(children)].sort(fittestFirst);
      }
      yield population[0];
    }),
});
