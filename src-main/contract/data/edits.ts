import type { Analysis } from '../analysis.ts';
import { InputError } from '../errors.ts';
import { quoteName } from '../expressions.ts';
import { targetColumn } from '../target.ts';
import { indicatorsOf } from './categories.ts';

/** The parts of the analysis to replace. */
export type Edit = Partial<Analysis>;

export type ColumnRole =
  'feature' | 'label' | 'target' | 'weight' | 'eventId' | 'spectator' | 'rival' | 'ignored';

/** A look-up, built once for all the columns. A weight or an ID that is a feature too keeps its role. */
export function columnRoles(analysis: Analysis): (column: string) => ColumnRole {
  const { label, weight, samples, eventId, spectators, rivals } = analysis;
  const features = new Set(analysis.features);
  const weights = new Set([weight, ...samples.map((sample) => sample.weight)]);
  return (column) => {
    if (column === label?.column) return 'label';
    if (column === targetColumn(analysis)) return 'target';
    if (weights.has(quoteName(column))) return 'weight';
    if (eventId.includes(column)) return 'eventId';
    if (features.has(column)) return 'feature';
    if (rivals.includes(column)) return 'rival';
    return spectators.includes(column) ? 'spectator' : 'ignored';
  };
}

function placed(names: string[], columns: readonly string[], here: boolean): string[] {
  const moved = new Set(columns);
  return here ? [...new Set([...names, ...columns])] : names.filter((name) => !moved.has(name));
}

/** Adds columns to the features, or takes them out, and leaves their other roles alone. */
export function setFeatures({ features, chosen }: Analysis, columns: readonly string[], used: boolean): Edit {
  return { features: placed(features, columns, used), chosen: chosen && placed(chosen, columns, used) };
}

/** Takes every other role away. The calls `setLabel` and `setTarget` give their roles, as they must look at the files. */
export function setRole(
  analysis: Analysis,
  columns: readonly string[],
  role: Exclude<ColumnRole, 'label' | 'target'>,
): Edit {
  const moved = new Set(columns);
  const quoted = new Set(columns.map(quoteName));
  const unlessMoved = (weight: string | null): string | null =>
    weight !== null && quoted.has(weight) ? null : weight;
  const losesLabel = analysis.label !== null && moved.has(analysis.label.column);
  const losesTarget = columns.some((column) => column === targetColumn(analysis));
  return {
    ...setFeatures(analysis, [...columns, ...indicatorsOf(analysis, columns)], role === 'feature'),
    eventId: placed(analysis.eventId, columns, role === 'eventId'),
    spectators: placed(analysis.spectators, columns, role === 'spectator'),
    rivals: placed(analysis.rivals, columns, role === 'rival'),
    weight: role === 'weight' ? [...quoted].join(' * ') : unlessMoved(analysis.weight),
    label: losesLabel ? null : analysis.label,
    target: losesTarget ? null : analysis.target,
    samples: analysis.samples.map((sample) => ({
      ...sample,
      role: (losesLabel || losesTarget) && sample.role === 'labelled' ? 'data' : sample.role,
      weight: unlessMoved(sample.weight),
    })),
  };
}

/** Adds a formula, or changes the one of that name. */
export function defineFormula({ formulas }: Analysis, name: string, expression: string): Edit {
  const index = formulas.findIndex((formula) => formula.name === name);
  return { formulas: formulas.toSpliced(index < 0 ? formulas.length : index, 1, { name, expression }) };
}

export function removeFormula(analysis: Analysis, name: string): Edit {
  const role = columnRoles(analysis)(name);
  if (role === 'label' || role === 'target' || role === 'weight' || role === 'eventId') {
    const what = role === 'eventId' ? 'event ID' : role;
    throw new InputError(`${name} is the ${what}. Give it another role before you remove it.`);
  }
  return {
    ...setRole(analysis, [name], 'ignored'),
    formulas: analysis.formulas.filter((formula) => formula.name !== name),
    ...(name === analysis.category?.column && { category: null }),
    ...(name === analysis.parameter?.input && { parameter: null }),
  };
}

export function addCut({ cuts }: Analysis, expression: string): Edit {
  return { cuts: [...cuts, { expression, enabled: true }] };
}

export function setCaption({ captions }: Analysis, column: string, title: string, unit: string): Edit {
  const others = captions.filter((caption) => caption.column !== column);
  return { captions: title || unit ? [...others, { column, title, unit }] : others };
}

/** The title of a column's axis, such as "Jet pT [GeV]". */
export function axisTitle({ captions }: Analysis, column: string): string {
  const { title, unit } = captions.find((caption) => caption.column === column) ?? {};
  return `${title || column}${unit ? ` [${unit}]` : ''}`;
}
