// A guess is stored with the values that it speaks of, so that no edit needs to know which guesses it outdates.
import type { Analysis, Guess, Sample } from './analysis.ts';
import { columnRoles } from './data/edits.ts';

type Reader = (analysis: Analysis) => (name: string) => unknown;

const ofSample =
  (read: (sample: Sample, analysis: Analysis) => unknown): Reader =>
  (analysis) => {
    const samples = new Map(analysis.samples.map((sample) => [sample.name, read(sample, analysis)]));
    return (name) => samples.get(name);
  };

/** What each topic reads from an analysis, for the name of a sample or a column. */
const TOPICS: Record<Guess['topic'], Reader> = {
  trees: ofSample(({ sources }) => [...new Set(sources.map(({ tree }) => tree))]),
  role: ofSample(({ role }) => role),
  use: ofSample(({ use }) => use),
  weight: ofSample(({ weight }, analysis) => weight ?? analysis.weight),
  reweighting:
    ({ reweighting }) =>
    () =>
      reweighting ?? null,
  scale: ofSample(({ scale, weight, sources }, analysis) => [
    scale,
    weight ?? analysis.weight,
    sources.length,
  ]),
  label:
    ({ label, samples }) =>
    () => [label, samples.some(({ role }) => role === 'labelled')],
  sentinel:
    ({ sentinels }) =>
    (name) =>
      sentinels.filter(({ columns }) => columns?.includes(name) ?? true).map(({ value }) => value),
  column: (analysis) => {
    const roleOf = columnRoles(analysis);
    const newNames = new Map(analysis.renames.map(({ from, to }) => [from, to]));
    const reasons = new Map(analysis.leftOut.map(({ column, reason }) => [column, reason]));
    const features = new Set(analysis.features);
    return (name) => [roleOf(name), features.has(name), newNames.get(name) ?? name, reasons.get(name)];
  },
  features:
    ({ features }) =>
    () =>
      features.length,
  variations:
    ({ variations }) =>
    () =>
      variations.map(({ name }) => name),
};

/** What the analysis says today on the subject of a guess. */
export function stateOf(analysis: Analysis, { topic, names }: Pick<Guess, 'topic' | 'names'>): string {
  const read = TOPICS[topic](analysis);
  return JSON.stringify(names.length > 0 ? names.map(read) : read(''));
}

/** The guesses that are still true of the analysis. */
export function standingGuesses(analysis: Analysis): Guess[] {
  return analysis.guesses.filter((guess) => stateOf(analysis, guess) === guess.state);
}
