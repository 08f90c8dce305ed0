// Data that give both classes are read twice: as a sample of signal, and as its twin of background.
import type { Analysis, Sample } from '../analysis.ts';
import type { DataClasses, FromData } from '../from-data.ts';
import type { Edit } from './edits.ts';

type Samples = Pick<Analysis, 'samples' | 'fromData'>;

/** Whether its class and weights come from the analysis's `fromData`. */
export const isFromData = ({ fromData, role }: Sample): boolean =>
  fromData === true && (role === 'signal' || role === 'background');

/** Null too once no sample is left for it. */
export const methodOf = ({ samples, fromData }: Samples): FromData | null =>
  fromData && samples.some(isFromData) ? fromData : null;

/** Weights that were made from a mass say nothing of a class's shape in it. Only the sidebands' background keeps its own. */
export function hasShapeIn(analysis: Samples, variable: string, group: DataClasses = 'background'): boolean {
  const method = methodOf(analysis);
  if (variable !== method?.variable) return true;
  const given = (group === 'both' ? ['signal', 'background'] : [group]).filter((role) =>
    analysis.samples.some((sample) => isFromData(sample) && sample.role === role),
  );
  return given.every((role) => role === 'background' && method.kind === 'sidebands');
}

export const shapedSpectators = (analysis: Analysis, group?: DataClasses): string[] =>
  analysis.spectators.filter((name) => hasShapeIn(analysis, name, group));

/** The same events are in another of the samples. */
export function isTwin({ sources: [{ twinOf }] }: Sample, samples: Sample[]): boolean {
  return (
    twinOf !== undefined && samples.some(({ sources }) => sources.some(({ number }) => number === twinOf))
  );
}

/** The samples that hold each event of the data once. */
export const dataSamples = ({ samples }: Samples): Sample[] =>
  samples.filter((sample) => isFromData(sample) && !isTwin(sample, samples));

export function dataClassesOf({ samples }: Samples): DataClasses | undefined {
  const roles = [...new Set(samples.filter(isFromData).map(({ role }) => role as DataClasses))];
  return roles.length > 1 ? 'both' : roles.at(0);
}

/** The data are unlabelled again. */
export function withoutFromData({ samples }: Samples): Samples {
  return {
    fromData: null,
    samples: samples
      .filter((sample) => !isTwin(sample, samples))
      .map(({ fromData, ...sample }) =>
        isFromData({ fromData, ...sample }) ? { ...sample, role: 'data' } : sample,
      ),
  };
}

/** Makes the named samples give the classes. None of the samples may be doing so yet. */
export function withFromData(
  { samples, nextSourceNumber }: Analysis,
  fromData: FromData,
  names: string[],
  classes: DataClasses,
): Edit & Samples {
  const role = classes === 'background' ? classes : 'signal';
  const marked = samples.map((sample): Sample =>
    names.includes(sample.name) ? { ...sample, role, fromData: true } : sample,
  );
  let next = nextSourceNumber;
  const twins = (classes === 'both' ? marked.filter(isFromData) : []).map((sample): Sample => ({
    ...sample,
    name: `${sample.name} background`,
    ...(sample.group && { group: `${sample.group} background` }),
    role: 'background',
    sources: sample.sources.map((source) => ({ ...source, number: next++, twinOf: source.number })),
  }));
  return { fromData, samples: [...marked, ...twins], nextSourceNumber: next };
}

/** After a change to one of two samples that read the same data, the other has the same files, weight, cut and use. */
export function withTwinInStep(
  { samples, nextSourceNumber }: Analysis,
  before: Sample,
  changed: Sample,
): Edit {
  const [{ number, twinOf }] = before.sources;
  const other = samples.find(({ sources }) =>
    sources.some((own) => own.twinOf === number || own.number === twinOf),
  );
  if (!other) return {};
  let next = nextSourceNumber;
  const sources = changed.sources.map((source) => {
    const match = other.sources.find((it) => it.twinOf === source.number || it.number === source.twinOf);
    return { ...source, number: match?.number ?? next++, twinOf: match ? match.twinOf : source.number };
  });
  const { name, role, group } = other;
  const followed = { ...changed, name, role, group, fromData: other.fromData, sources };
  return { samples: samples.map((sample) => (sample === other ? followed : sample)), nextSourceNumber: next };
}
