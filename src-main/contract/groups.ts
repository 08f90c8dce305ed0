// A group is the samples of one process, such as its years or its slices. Plots, yields and fits go by group.
import type { Analysis, Sample } from './analysis.ts';

/** Some events of one sample. They have a `process` where a column names it. */
export interface SampleName extends Pick<Sample, 'name' | 'group'> {
  process?: string;
}

export const groupName = ({ name, group }: Pick<Sample, 'name' | 'group'>): string => group ?? name;

/** What they count towards in a plot or a table of yields. */
export const processName = (events: SampleName): string => events.process ?? groupName(events);

/** The groups in the order of their first samples, and each sample's index among them. */
export function sampleGroups({ samples }: Pick<Analysis, 'samples'>): {
  names: string[];
  ofSample: number[];
} {
  const names = [...new Set(samples.map(groupName))];
  const places = new Map(names.map((name, index) => [name, index]));
  return { names, ofSample: samples.map((sample) => places.get(groupName(sample)) as number) };
}

export const hasGroups = ({ samples, groupBy }: Pick<Analysis, 'samples' | 'groupBy'>): boolean =>
  groupBy !== null || samples.some(({ group }) => group !== undefined);
