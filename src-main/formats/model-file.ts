import { writeFile } from 'node:fs/promises';
import { type Model, MODEL_FORMAT, type ModelCut, modelSchema } from '../contract/model/file.ts';
import { writeText } from '../io/files/atomic-write.ts';
import { type JsonFormat, readVersioned } from './versioned-json.ts';

export const modelFile: JsonFormat<Model> = { format: MODEL_FORMAT, title: 'model', schema: modelSchema };

export function readModel(path: string): Promise<Model> {
  return readVersioned(modelFile, path);
}

export function writeModel(path: string, model: Model): Promise<void> {
  return writeText(path, JSON.stringify(model));
}

/** Where a model is, and any cut that was chosen in place of its own. Only children parse the file. */
export type ModelFile = { path: string } & Partial<ModelCut>;

/** Gives a run's stored model the cut that was chosen for it. `partial` is a new file, which the caller moves into place. */
export async function copyModel({ model, partial }: { model: ModelFile; partial: string }): Promise<void> {
  const { path, ...cut } = model;
  await writeFile(partial, JSON.stringify({ ...(await readModel(path)), ...cut }), { flush: true });
}
