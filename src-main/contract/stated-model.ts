// A model as `--design` states it.
import { z } from 'zod';
import type { DesignKind } from './design.ts';
import { type SettingValues, settingValuesSchema } from './settings.ts';

/** It is a design whose bags and filters are left as settings, and which may also retrain a model or read one. */
export type StatedModel =
  | { kind: 'learner'; learner?: string; settings?: SettingValues; features?: string[] }
  | { kind: Exclude<DesignKind, 'learner'> | 'retrain'; children: StatedModel[]; features?: string[] }
  | { kind: 'file'; path: string };

/** A learner may be given by its name alone, or without its `kind`. */
export const statedModelSchema: z.ZodType<StatedModel> = z.unknown().transform((given, context) => {
  const model = { kind: 'learner', ...(typeof given === 'string' ? { learner: given } : (given as object)) };
  const { data, error } = (SPELT_KINDS.includes(model.kind) ? speltSchema : nodeSchema).safeParse(model);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  return data as StatedModel;
});

const features = z.array(z.string()).min(1).optional();
const children = z.array(statedModelSchema);

/** These have spellings of their own. The last three are a learner's settings, and so are refused as nodes. */
const SPELT_KINDS = ['learner', 'average', 'stack', 'retrain', 'file', 'filter', 'bag', 'kfold'];

const speltSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('learner'),
    learner: z.string(),
    settings: settingValuesSchema.default({}),
    features,
  }),
  z.strictObject({ kind: z.enum(['average', 'stack']), children: children.min(2) }),
  z.strictObject({ kind: z.literal('retrain'), children: children.length(1) }),
  z.strictObject({ kind: z.literal('file'), path: z.string() }),
]);

/** Any other node is stated as it is, and checks its own fields when it is fitted. */
const nodeSchema = z.looseObject({ kind: z.string(), children: children.min(1), features });
