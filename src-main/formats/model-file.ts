import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { type Model, MODEL_FORMAT, type ModelCut, modelSchema } from '../contract/model/file.ts';
import { type JsonFormat, readVersioned } from './versioned-json.ts';

export const modelFile: JsonFormat<Model> = { format: MODEL_FORMAT, title: 'model', schema: modelSchema };

export function readModel(path: string): Promise<Model> {
  return readVersioned(modelFile, path);
}

/** A run keeps its model without a cut, as the analysis chooses that anew whenever the model is used. */
export const withoutCut = (model: Omit<Model, 'cut'>): string =>
  JSON.stringify({ ...model, cut: undefined, cutFor: undefined, points: undefined });

/** Where a model is, and any cut that was chosen in place of its own. Only children parse the file. */
export type ModelFile = { path: string } & Partial<ModelCut>;

/** Adds the chosen cut to a run's model as its last keys, since parsing a large forest would take seconds. */
export async function copyModel({ path, ...cut }: ModelFile, target: string): Promise<void> {
  if (cut.cut === undefined) return copyFile(path, target);
  const unclosed = (await readFile(path)).subarray(0, -1);
  await writeFile(target, [unclosed, `,${JSON.stringify(cut).slice(1)}`], { flush: true });
}
