import { type Analysis, type Sample, summedExpression } from '../../contract/analysis.ts';
import type { Edit } from '../../contract/data/edits.ts';
import { InputError } from '../../contract/errors.ts';
import { renameColumns as renameInExpression } from '../../expressions/names.ts';
import type { Draft } from '../guesses/draft.ts';

type NewNames = ReadonlyMap<string, string>;

/** Gives every mention of the columns in the analysis its new name. */
function renameMentions(analysis: Analysis, newNames: NewNames): Edit {
  const name = (old: string): string => newNames.get(old) ?? old;
  const names = (old: string[]): string[] => [...new Set(old.map(name))];
  const text = (expression: string): string => renameInExpression(expression, newNames);
  const scaleOf = ({ scale }: Sample): Sample['scale'] => {
    const summed = summedExpression(scale);
    return scale.kind === 'crossSection' && summed !== null
      ? { ...scale, sumOfWeights: text(summed) }
      : scale;
  };
  const { label, target, split, objects, weight, chosen, category, parameter, fromData, reweighting } =
    analysis;
  const { window } = analysis.evaluation;
  return {
    samples: analysis.samples.map((sample) => ({
      ...sample,
      weight: sample.weight && text(sample.weight),
      scale: scaleOf(sample),
      ...(sample.cut && { cut: text(sample.cut) }),
      ...(sample.constants && {
        constants: sample.constants.map((own) => ({ ...own, name: name(own.name) })),
      }),
    })),
    fromData: fromData && {
      ...fromData,
      ...(fromData.variable !== null && { variable: name(fromData.variable) }),
      ...(fromData.kind === 'sweight' && { column: name(fromData.column) }),
    },
    reweighting: reweighting && {
      ...reweighting,
      variables: names(reweighting.variables),
      region: reweighting.region && text(reweighting.region),
    },
    groupBy: analysis.groupBy && name(analysis.groupBy),
    variations: analysis.variations.map((own) =>
      own.kind === 'weight' ? { ...own, text: text(own.text) } : own,
    ),
    category: category && {
      column: name(category.column),
      own: category.own.map((own) => ({ ...own, features: own.features && names(own.features) })),
    },
    parameter: parameter && { name: name(parameter.name), input: name(parameter.input) },
    captions: analysis.captions.map((caption) => ({ ...caption, column: name(caption.column) })),
    sentinels: analysis.sentinels.map(({ value, columns }) => ({
      value,
      columns: columns && names(columns),
    })),
    objects: objects && name(objects),
    formulas: analysis.formulas.map((formula) => ({
      name: name(formula.name),
      expression: text(formula.expression),
    })),
    cuts: analysis.cuts.map((cut) => ({ ...cut, expression: text(cut.expression) })),
    proposed: analysis.proposed.map(text),
    particles: analysis.particles.map((particle) => ({
      ...particle,
      columns: Object.fromEntries(Object.entries(particle.columns).map(([key, old]) => [key, name(old)])),
    })),
    unusedLists: names(analysis.unusedLists),
    distinctBy: names(analysis.distinctBy),
    copiesBy: analysis.copiesBy && names(analysis.copiesBy),
    label: label && { ...label, column: name(label.column) },
    target: target?.kind === 'values' ? { ...target, column: name(target.column) } : target,
    weight: weight && text(weight),
    eventId: names(analysis.eventId),
    evaluation: {
      ...analysis.evaluation,
      ...(window && {
        window: typeof window === 'string' ? text(window) : { ...window, variable: name(window.variable) },
      }),
    },
    flat: analysis.flat && { ...analysis.flat, variables: names(analysis.flat.variables) },
    spectators: names(analysis.spectators),
    rivals: names(analysis.rivals),
    features: names(analysis.features),
    leftOut: analysis.leftOut.map((entry) => ({ ...entry, column: name(entry.column) })),
    chosen: chosen && names(chosen),
    featureSets: analysis.featureSets.map((set) => ({ ...set, features: names(set.features) })),
    networkPins: analysis.networkPins.map((pin) => ({ ...pin, feature: name(pin.feature) })),
    split: split.kind === 'expression' ? { ...split, test: text(split.test) } : split,
  };
}

/** Renames all at once, so that two names can be swapped. Columns of different files may be given one name. */
export function renameColumns(draft: Draft, renames: Analysis['renames']): void {
  const { analysis, events } = draft;
  const newNames = new Map(renames.map(({ from, to }) => [from, to]));
  if (newNames.size < renames.length) throw new InputError('A column can be given only one new name.');
  const fromFiles = new Map(analysis.renames.map(({ from, to }) => [from, to]));
  for (const [old, name] of newNames) {
    events.column(old);
    for (const columns of events.schema.bySource.values()) {
      const stored = columns.get(old);
      if (stored && stored.constant === undefined) fromFiles.set(stored.name, name);
    }
  }
  draft.edit({
    ...renameMentions(analysis, newNames),
    renames: [...fromFiles].filter(([from, to]) => from !== to).map(([from, to]) => ({ from, to })),
  });
}
