import type { Analysis, Sample } from '../../../src-main/contract/analysis.ts';
import type { Edit } from '../../../src-main/contract/data/edits.ts';
import type { Option } from '../../controls/types.ts';
import { call } from '../../session/client.ts';
import { session } from '../../session/session.svelte.ts';
import { view } from './view.svelte.ts';

export const SAMPLE_ROLES: Option<Sample['role']>[] = [
  { value: 'signal', label: 'Signal' },
  { value: 'background', label: 'Background' },
  { value: 'labelled', label: 'By label' },
  { value: 'data', label: 'Data' },
];

export const SAMPLE_USES: Option<Sample['use']>[] = [
  { value: 'split', label: 'Train and test' },
  { value: 'train', label: 'Train only' },
  { value: 'test', label: 'Test only' },
];

export async function changeSample(sample: Sample, change: Partial<Sample>): Promise<void> {
  if (change.role === 'labelled' && !session.analysis.label) view.labelling = { sample: sample.name };
  else await call('changeSample', { name: sample.name, sample: { ...sample, ...change } });
}

/** The target keeps its name and settings, and takes the files of the others. */
export function mergeSamples(target: Sample, others: Sample[]): Promise<void> {
  const merged = { ...target, sources: [target, ...others].flatMap(({ sources }) => sources) };
  const gone = new Set(others);
  return session.edit({
    samples: session.analysis.samples
      .filter((sample) => !gone.has(sample))
      .map((sample) => (sample === target ? merged : sample)),
  });
}

function swapped({ samples, label }: Analysis): Edit {
  const opposite = {
    signal: 'background',
    background: 'signal',
    labelled: 'labelled',
    data: 'data',
  } as const;
  return {
    samples: samples.map((sample) => ({ ...sample, role: opposite[sample.role] })),
    label: label && { ...label, signal: label.background, background: label.signal },
  };
}

export const swapClasses = (): Promise<void> => session.edit(swapped);

export const hasClasses = (): boolean => session.analysis.samples.some(({ role }) => role !== 'data');
