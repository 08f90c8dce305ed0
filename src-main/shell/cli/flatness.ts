import { findNode } from '../../contract/design.ts';
import { SPREAD_EFFICIENCY } from '../../contract/runs/flatness.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Outcome } from './command.ts';
import { fixed, table } from './text.ts';

/** How flat a model that was trained flat is, with and without its correction. */
export async function flatnessOutcome({ runs }: Engine, id: string): Promise<Outcome | undefined> {
  const flat = findNode((await runs.model(id)).design, 'flat');
  if (!flat) return undefined;
  const { variables, classes, auc } = (await runs.complete('flatness', { model: id })).result;
  const spreads = classes.map(({ name, before, after: { rms, floor } }) => ({
    name,
    rms,
    floor,
    uncorrected: before?.rms,
  }));
  const rows = spreads.map(({ name, uncorrected, rms, floor }) => [
    `RMS of the ${name} efficiency at ${100 * SPREAD_EFFICIENCY}%`,
    ...[uncorrected, rms, floor].map((spread) => fixed(spread, 3)),
  ]);
  return {
    json: {
      variables,
      strength: flat.strength,
      classes: spreads,
      auc: auc.after,
      uncorrectedAuc: auc.before,
    },
    text: table(
      [`In ${variables.join(' and ')}`, 'Uncorrected', `Strength ${flat.strength}`, 'Errors alone'],
      [...rows, ['AUC', fixed(auc.before), fixed(auc.after), '']],
    ),
  };
}
