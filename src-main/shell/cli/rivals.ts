import { type Rival, rivalNotes } from '../../contract/runs/rivals.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Outcome } from './command.ts';
import { fixed, table, withError } from './text.ts';

function rivalsText(rivals: Rival[], title: string): string {
  const rates = rivals[0].train.efficiencies.map(({ backgroundRate }) => `Eff. at ${100 * backgroundRate}%`);
  const rows = rivals.map(({ name, train, test, difference, p }) => {
    const { auc, aucError, efficiencies } = test ?? train;
    return [
      name,
      withError(auc, aucError),
      ...efficiencies.map(({ efficiency }) => fixed(efficiency)),
      withError(difference.value, difference.error),
      p < 0.001 ? '< 0.001' : fixed(p, 3),
    ];
  });
  return [
    table(['Rival', rivals[0].test ? 'Test AUC' : 'AUC', ...rates, `${title} minus rival`, 'p'], rows),
    ...rivals.flatMap((rival) => rivalNotes(rival).map((note) => `${rival.name}: ${note}.`)),
  ].join('\n');
}

/** Without any rivals it is empty. `title` names the model that they were compared with. */
export function describeRivals(measured: Rival[] = [], title = 'Model'): Outcome {
  if (measured.length === 0) return { json: {}, text: '' };
  const rivals = measured.map(({ train, test, ...rest }) => {
    const { auc, aucError, efficiencies } = test ?? train;
    return { ...rest, auc, aucError, efficiencies };
  });
  return { json: { rivals }, text: rivalsText(measured, title) };
}

/** The analysis's rivals beside a trained model, on its events. */
export async function rivalsOutcome(engine: Engine, model: string, title?: string): Promise<Outcome> {
  const { rivals, target } = engine.session.analysis;
  const hasRivals = rivals.length > 0 && target?.kind !== 'values';
  return describeRivals(hasRivals ? (await engine.runs.complete('rivals', { model })).result : [], title);
}
