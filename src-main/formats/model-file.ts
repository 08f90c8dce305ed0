import { readFile } from 'node:fs/promises';
import { InputError } from '../contract/errors.ts';
import { type Model, MODEL_FORMAT, type ModelCut, modelSchema } from '../contract/model/file.ts';
import { writeText } from '../io/files/atomic-write.ts';
import { type JsonFormat, readVersioned } from './versioned-json.ts';

export const modelFile: JsonFormat<Model> = {
  format: MODEL_FORMAT,
  title: 'model',
  schema: modelSchema,
  migrate: (migration, model) => migration.model(model),
};

export function readModel(path: string): Promise<Model> {
  return readVersioned(modelFile, path);
}

export function writeModel(path: string, model: Model): Promise<void> {
  return writeText(path, JSON.stringify(model));
}

/** Gives a run's stored model another cut, without parsing what may be hundreds of megabytes. */
export async function copyModel(stored: string, path: string, { cut, cutFor }: ModelCut): Promise<void> {
  const text = await readFile(stored);
  // These are a stored model's last keys. Inside a string, their quotes would be escaped.
  const end = text.lastIndexOf(',"training":{');
  const start = text.lastIndexOf(',"cut":', end);
  if (end < 0 || start < 0) throw new InputError('A model in this session is damaged.');
  const keys = JSON.stringify({ cut, cutFor }).slice(1, -1);
  await writeText(path, [text.subarray(0, start), Buffer.from(`,${keys}`), text.subarray(end)]);
}
