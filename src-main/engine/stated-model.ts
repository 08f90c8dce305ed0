// A model as a command states it: read from the runs that made it, and ordered again as the same runs.
import type { ModelApi } from '../contract/models.ts';
import { learnerChoice } from '../contract/runs/train.ts';
import type { StatedModel } from '../contract/stated-model.ts';
import type { Workbench } from './chosen-cut.ts';
import { isKind } from './run-record.ts';
import type { Runs } from './runs.ts';

export function statedModel(runs: Runs, id: string): StatedModel {
  const record = runs.record(id);
  const { used } = record;
  if (used[0] && isKind(used[0], 'modelCopy')) return { kind: 'file', path: used[0].options.path };
  const children = used.map((member) => statedModel(runs, member.id));
  if (isKind(record, 'retrain')) return { kind: 'retrain', children };
  if (isKind(record, 'combine')) return { kind: record.options.method, children };
  const analysis = runs.analysisFor(record);
  const design = isKind(record, 'train') ? record.options.design : undefined;
  const model = design ?? { kind: 'learner', ...learnerChoice(analysis) };
  return { ...model, features: analysis.features } as StatedModel;
}

/** Gives the ID of the model's run once its members are trained. A learner takes what it omits from the analysis. */
export async function orderModel(
  bench: Workbench & { api: Pick<ModelApi, 'openModel'> },
  model: StatedModel = { kind: 'learner' },
): Promise<string> {
  const { runs, session, api } = bench;
  if (model.kind === 'file') return (await api.openModel({ path: model.path, missing: [], guess: true })).id;
  if (model.kind !== 'average' && model.kind !== 'stack' && model.kind !== 'retrain') {
    const { features, ...design } = model;
    const options = design.kind === 'learner' ? design : { design };
    if (!features) return runs.start('train', options).id;
    const before = session.analysis;
    await session.change(() => ({ ...before, features, chosen: null }));
    const { id } = runs.start('train', options);
    await session.change(() => before);
    return id;
  }
  const models: string[] = [];
  for (const child of model.children) {
    const id = await orderModel(bench, child);
    await runs.record(id).result;
    models.push(id);
  }
  if (model.kind === 'retrain') return runs.start('retrain', { model: models[0] }).id;
  return runs.start('combine', { models, method: model.kind }).id;
}
