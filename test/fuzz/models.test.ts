import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { exportOf } from '../../src-main/formats/exports/index.ts';
import { readAnyModel } from '../../src-main/formats/imports/index.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { margins } from '../../src-main/models/score.ts';
import { exportModels } from '../support/export-models.ts';
import { scratchFolder } from '../support/scratch.ts';
import { fit, gaussians, modelOf } from '../support/toy-frames.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes, spoilJson, spoilText } from './mutations.ts';

const path = join(scratchFolder(), 'model');
const VALUES = Float32Array.of(0, 1, -1, NaN, 3e38);

/** A model that is taken must also score, as its arrays go to the kernels. */
async function readAndScore(text) {
  writeFileSync(path, text);
  const { recipe, classifier } = (await readAnyModel(path)).model;
  const frame = memoryFrame(
    recipe.features.map((name) => memoryColumn(name, VALUES)),
    { labels: new Uint8Array(VALUES.length) },
  );
  const eventIds = () => new BigInt64Array(VALUES.length);
  expect(margins(classifier, { ...frame, eventIds })).toHaveLength(VALUES.length);
}

const own = exportModels()
  .map(({ model }) => JSON.stringify(model))
  .filter(({ length }) => length < 200_000);
fuzz(
  'model files',
  600,
  (dice) => (dice.oneIn(8) ? spoilText : spoilJson)(dice.pick(own), dice),
  readAndScore,
);

const events = gaussians(200, 'fuzz', { shifts: [1, -1] });
const small = modelOf(fit('bdt', events, { trees: 2, depth: 2 }).classifier, events);
const exported = async (format) => (await exportOf(small, format, 'model')).files[0].content;

const xgboost = await exported('xgboost');
const objectives = ['binary:logistic', 'reg:squarederror', 'multi:softprob'].map((name) =>
  xgboost.replace('binary:logistic', name),
);
fuzz(
  'XGBoost models',
  500,
  (dice) =>
    dice.oneIn(4)
      ? spoilText(xgboost, dice, ['NaN', '-Infinity', '[', '\\"'])
      : spoilJson(dice.pick(objectives), dice),
  readAndScore,
);

/** The same model in UBJSON, without the containers' counts. */
function binary(value) {
  const text = (string) => [
    Buffer.from('I'),
    Buffer.of(string.length >> 8, string.length),
    Buffer.from(string, 'latin1'),
  ];
  const marked = (start, parts, end = '') => Buffer.concat([Buffer.from(start), ...parts, Buffer.from(end)]);
  if (typeof value === 'string') return marked('S', text(value));
  if (Array.isArray(value)) return marked('[', value.map(binary), ']');
  if (typeof value !== 'object') return marked('D', [Buffer.from(Float64Array.of(value).buffer).swap64()]);
  return marked(
    '{',
    Object.entries(value).flatMap(([key, own]) => [...text(key), binary(own)]),
    '}',
  );
}
const ubjson = binary(JSON.parse(xgboost));
await readAndScore(ubjson);
fuzz("XGBoost's binary models", 200, (dice) => spoilBytes(ubjson, dice), readAndScore);

const lightgbm = `tree
num_class=1
max_feature_idx=1
objective=binary sigmoid:1
feature_names=a b

Tree=0
num_leaves=3
split_feature=1 0
threshold=0.5 inf
decision_type=6 10
left_child=1 -1
right_child=-2 -3
leaf_value=0.1 -0.2 0.3
leaf_count=4 5 6
internal_count=15 10

end of trees
`;
await readAndScore(lightgbm);
const LIGHTGBM_PHRASES = ['Tree=', 'nan', '-inf', 'average_output\n', 'multiclass', ' '];
fuzz('LightGBM models', 300, (dice) => spoilText(lightgbm, dice, LIGHTGBM_PHRASES), readAndScore);

const tmva = await exported('tmva');
const twice = (xml) => xml + xml;
const histogram = '<Histogram XMin="-2" XMax="2" HasEquidistantBins="1">0.1 0.4 0.8 1</Histogram>';
const transformations = {
  Id: '',
  Normalize: `<Class><Ranges>${twice('<Range Min="-3" Max="4"/>')}</Ranges></Class>`,
  Decorrelation: '<Matrix>1 0.5 0.5 1</Matrix>',
  PCA: '<Statistics>0.1 0.2</Statistics><Eigenvectors>0.6 0.8 -0.8 0.6</Eigenvectors>',
  Gauss: twice(`<Variable><CumulativePDF><PDF>${histogram}</PDF></CumulativePDF></Variable>`),
};
const TMVA_PHRASES = [
  ...'<>"&',
  '<Node>',
  '<Variable Expression="x+"/>',
  'Grad',
  'AdaBoost',
  ' PreselectionLowBkgVar0="1" PreselectionLowBkgVar0Value="0"',
  ...Object.keys(transformations),
];

fuzz(
  'TMVA weights',
  200,
  (dice) => {
    const chain = Array.from({ length: 1 + dice.below(2) }, () => dice.pick(Object.entries(transformations)))
      .map(([name, content]) => `<Transform Name="${name}">${content}</Transform>`)
      .join('');
    const withChain = (xml) =>
      tmva.replace(/<Transformations[^>]*\/>/, () => `<Transformations>${xml}</Transformations>`);
    expect(withChain(chain)).toContain(chain);
    const boosted = withChain(chain).replace('>Grad<', dice.pick(['>Grad<', '>AdaBoost<']));
    return dice.oneIn(3)
      ? withChain(spoilText(chain, dice, TMVA_PHRASES))
      : spoilText(boosted, dice, TMVA_PHRASES);
  },
  readAndScore,
);
