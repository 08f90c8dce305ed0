import { InputError, parseInput } from '../../contract/errors.ts';
import { FORMAT_VERSION } from '../../contract/format-version.ts';
import { type Model, MODEL_FORMAT, modelSchema } from '../../contract/model/file.ts';
import { modelFile } from '../model-file.ts';
import { parseVersioned, readUnpacked } from '../versioned-json.ts';
import type { OutsideModel } from './outside.ts';

/** A reader's `InputError` continues "Cannot import FILE: ". */
const importers: { mark: RegExp; load(): Promise<(text: string, bytes: Buffer) => OutsideModel> }[] = [
  { mark: /^tree\r?\n/, load: async () => (await import('./lightgbm.ts')).readLightgbm },
  { mark: /^\{[iUIlL]/, load: async () => (await import('./xgboost.ts')).readBinaryXgboost },
  { mark: /^\s*</, load: async () => (await import('./tmva/index.ts')).readTmva },
  { mark: /"gradient_booster"\s*:/, load: async () => (await import('./xgboost.ts')).readXgboost },
];

function asModel({
  features,
  formulas,
  sentinels,
  classifier,
  target,
  learner,
  settings,
}: OutsideModel): Model {
  const model = {
    format: MODEL_FORMAT,
    version: FORMAT_VERSION,
    recipe: { renames: [], sentinels, objects: null, formulas, cuts: [], features },
    classifier,
    target,
    cut: 0.5,
    training: { learner, settings, seed: 0, samples: [], metrics: [] },
  };
  return parseInput(modelSchema, model, 'it is damaged');
}

/** A Separatrix model, TMVA weights, or a model of XGBoost or LightGBM, told apart by their content. */
export async function readAnyModel(path: string): Promise<{ model: Model; notes: string[] }> {
  const bytes = await readUnpacked(path);
  const text = new TextDecoder().decode(bytes);
  const importer = importers.find(({ mark }) => mark.test(text));
  if (!importer) {
    if (text.includes(MODEL_FORMAT)) return { model: parseVersioned(modelFile, text, path), notes: [] };
    throw new InputError(
      `${path} is not a Separatrix model file, nor TMVA weights or an XGBoost or LightGBM model. ` +
        'Use save_model, in XGBoost with a name that ends in .json or .ubj.',
    );
  }
  try {
    const outside = (await importer.load())(text, bytes);
    return { model: asModel(outside), notes: outside.notes };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot import ${path}: ${error.message}.`) : error;
  }
}
