import { type Model, MODEL_FORMAT, MODEL_VERSION, modelSchema } from '../contract/model/file.ts';
import { writeText } from './atomic-write.ts';
import { type JsonFormat, readVersioned } from './versioned-json.ts';

export const modelFile: JsonFormat<Model> = {
  format: MODEL_FORMAT,
  version: MODEL_VERSION,
  title: 'model',
  schema: modelSchema,
};

export function readModel(path: string): Promise<Model> {
  return readVersioned(modelFile, path);
}

export function writeModel(path: string, model: Model): Promise<void> {
  return writeText(path, JSON.stringify(model));
}
