import type { Group } from '../../src-main/contract/data/views.ts';
import { BACKGROUND, SERIES, SIGNAL } from '../theme/colors.ts';

export const GROUPS: Group[] = ['signal', 'background', 'unlabelled'];

// eslint-disable-next-line local/stray-state -- It is set once, to a function that reads the session.
let signalName = (): string => 'Signal';

/** Plots take the events of a regression for signal, and must not call them so. */
export function callSignal(name: () => string): void {
  signalName = name;
}

export const GROUP_LOOKS: Record<Group, { label: string; color: string }> = {
  signal: {
    get label() {
      return signalName();
    },
    color: SIGNAL,
  },
  background: { label: 'Background', color: BACKGROUND },
  unlabelled: { label: 'Data', color: SERIES[4] },
};

type SampleClass = { sample: string; group: Group };

/** A sample that a label splits is named with its class. */
export const seriesTitle = ({ sample, group }: SampleClass, all: SampleClass[]): string =>
  all.some((other) => other.sample === sample && other.group !== group) ? `${sample}, ${group}` : sample;
