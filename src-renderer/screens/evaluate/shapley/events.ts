// What the plots of many events' Shapley values share.
import type { ShapleySummary } from '../../../../src-main/contract/runs/shapley.ts';
import type { CsvTable } from '../../../marks/csv.ts';
import type { Readout } from '../../../marks/plot.ts';
import { formatEstimate, formatNumber } from '../../../theme/format.ts';
import { explaining } from './explaining.svelte.ts';
import type { ShapleyColumn } from './swarm.ts';

export const inputText = (input: number | null): string => (input === null ? 'missing' : formatNumber(input));

export function eventReadout({ events }: ShapleySummary, column: ShapleyColumn, event: number): Readout {
  const { signal, entry } = events[event];
  return {
    title: `${signal ? 'Signal' : 'Background'}, entry ${entry}`,
    rows: [
      { label: column.name, value: inputText(column.inputs[event]) },
      { label: 'Shapley value', value: formatEstimate(column.values[event], column.errors[event]) },
    ],
  };
}

export function explainAt({ events }: ShapleySummary, event: number): void {
  const { source, entry, object } = events[event];
  explaining.event = { source, entry, object };
}

export const shapleyTable = ({ events }: ShapleySummary, columns: ShapleyColumn[]): CsvTable => [
  [
    'class',
    'entry',
    ...columns.flatMap(({ name }) => [name, `${name}, Shapley value`, `${name}, its error`]),
  ],
  ...events.map(({ signal, entry }, at) => [
    signal ? 'signal' : 'background',
    entry,
    ...columns.flatMap(({ inputs, values, errors }) => [inputs[at], values[at], errors[at]]),
  ]),
];
