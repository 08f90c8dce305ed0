import { regresses } from '../../session/target.ts';
import type { Analysis, Sample } from '../../../src-main/contract/analysis.ts';
import type { Edit } from '../../../src-main/contract/data/edits.ts';
import { listed } from '../../../src-main/contract/wording.ts';
import { askUser } from '../../controls/question.svelte.ts';
import type { Option } from '../../controls/types.ts';
import { GROUP_LOOKS } from '../../plots/groups.ts';
import { session } from '../../session/session.svelte.ts';
import { BACKGROUND, SIGNAL } from '../../theme/colors.ts';
import { view } from './view.svelte.ts';

const SAMPLE_ROLES: Option<Sample['role']>[] = [
  { value: 'signal', label: 'Signal' },
  { value: 'background', label: 'Background' },
  { value: 'labelled', label: 'By label' },
  { value: 'data', label: 'Data' },
];

const REGRESSION_ROLES: Option<Sample['role']>[] = [
  { value: 'labelled', label: 'With truth' },
  { value: 'data', label: 'Data' },
];

export const sampleRoles = (): Option<Sample['role']>[] => (regresses() ? REGRESSION_ROLES : SAMPLE_ROLES);

const ROLE_COLORS: Record<Sample['role'], string> = {
  signal: SIGNAL,
  background: BACKGROUND,
  data: GROUP_LOOKS.unlabelled.color,
  labelled: `linear-gradient(90deg, ${SIGNAL} 50%, ${BACKGROUND} 50%)`,
};

export const roleColor = (role: Sample['role']): string =>
  regresses() && role !== 'data' ? SIGNAL : ROLE_COLORS[role];

export const SAMPLE_USES: Option<Sample['use']>[] = [
  { value: 'split', label: 'Train and test' },
  { value: 'train', label: 'Train only' },
  { value: 'test', label: 'Test only' },
];

export async function changeSample(sample: Sample, change: Partial<Sample>): Promise<void> {
  if (change.role === 'labelled' && !session.analysis.label && !regresses())
    view.labelling = { sample: sample.name };
  else
    await session.editBy('changeSample', ({ samples }) => ({
      name: sample.name,
      sample: { ...(samples.find(({ name }) => name === sample.name) ?? sample), ...change },
    }));
}

const SETTING_WORDS = {
  role: 'role',
  use: 'use',
  scale: 'scale',
  weight: 'weight',
  ignoreTreeWeight: 'tree weight',
  group: 'group',
  cut: 'cut',
  constants: 'constants',
};

/** What a merge would change for the events, in sentences. */
function mergeEffects(target: Sample, others: Sample[]): string[] {
  const differing = (Object.keys(SETTING_WORDS) as (keyof typeof SETTING_WORDS)[])
    .filter((key) => others.some((other) => JSON.stringify(other[key]) !== JSON.stringify(target[key])))
    .map((key) => SETTING_WORDS[key]);
  const names = listed(others.map(({ name }) => name));
  return [
    differing.length > 0 &&
      `The events of ${names} would lose their own ${listed(differing)}, and take what ${target.name} has.`,
    target.scale.kind === 'crossSection' &&
      `All the files would count as one process, with the cross-section of ${target.name}.`,
  ].filter((effect) => effect !== false);
}

/** The target keeps its name and settings, and takes the files of the others. Where that changes a class or a yield, it asks. */
export async function mergeSamples(target: Sample, others: Sample[]): Promise<void> {
  const effects = mergeEffects(target, others);
  if (effects.length > 0 && !(await askUser(`Merge into ${target.name}?`, effects.join(' '), ['Merge'])))
    return;
  const merged = { ...target, sources: [target, ...others].flatMap(({ sources }) => sources) };
  const gone = new Set(others.map(({ name }) => name));
  await session.edit(({ samples }) => ({
    samples: samples
      .filter(({ name }) => !gone.has(name))
      .map((sample) => (sample.name === target.name ? merged : sample)),
  }));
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
