import { readFile, stat, writeFile } from 'node:fs/promises';
import { fileError, InputError } from '../contract/errors.ts';
import { type Model, MODEL_FORMAT, MODEL_VERSION, modelSchema } from '../contract/model/file.ts';
import { parseInput } from '../contract/parse.ts';
import { writeAtomically } from './atomic-write.ts';

/** JavaScript's longest string is just above this. */
const MOST_BYTES = 500e6;

export async function readModel(path: string): Promise<Model> {
  const notAModel = new InputError(`${path} is not a Separatrix model file, or it is damaged.`);
  let content: { format?: unknown; version?: unknown } | null;
  try {
    if ((await stat(path)).size > MOST_BYTES)
      throw new InputError(`${path} is over the 500 MB limit of a model file.`);
    content = JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw error instanceof SyntaxError ? notAModel : fileError(error, `Cannot read ${path}`);
  }
  if (content?.format !== MODEL_FORMAT) throw notAModel;
  if (Number(content.version) > MODEL_VERSION) {
    throw new InputError(
      `${path} was written by a newer Separatrix (model format ${content.version}). Update to open it.`,
    );
  }
  return parseInput(modelSchema, content, `${path} is damaged`);
}

export function writeModel(path: string, model: Model): Promise<void> {
  return writeAtomically(path, (partial) => writeFile(partial, JSON.stringify(model), { flush: true }));
}
