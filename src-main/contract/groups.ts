// A group is the samples of one process, such as its years or its slices. Plots, yields and fits go by group.
import type { Analysis, Sample } from './analysis.ts';

export const groupName = ({ name, group }: Pick<Sample, 'name' | 'group'>): string => group ?? name;

/** The groups in the order of their first samples, and each sample's index among them. */
export function sampleGroups({ samples }: Pick<Analysis, 'samples'>): {
  names: string[];
  ofSample: number[];
} {
  const names = [...new Set(samples.map(groupName))];
  const places = new Map(names.map((name, index) => [name, index]));
  return { names, ofSample: samples.map((sample) => places.get(groupName(sample)) as number) };
}
