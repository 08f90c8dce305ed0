// ROOT's RBDT reads XGBoost's text dump before 6.42, and its JSON since. It ignores the direction of missing values
// in both, so it gets files of its own, with those values filled in.
import type { Model } from '../../contract/model/file.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { floatText } from '../../numerics/float32.ts';
import { linkOf } from './answers.ts';
import { outputSentence } from './inputs.ts';
import { cppString, foldCode, identifierFor } from './cpp-text.ts';
import type { Written } from './format.ts';
import type { Target } from './target.ts';
import { fillingCode, fillingNotes, withFilledInputs, withInterceptInside } from './plain-trees.ts';

function textDump(sum: Trees): string {
  const lines = withInterceptInside(sum).flatMap(({ feature, threshold, low, value }, tree) => [
    `booster[${tree}]:`,
    ...feature.map((input, node) =>
      input < 0
        ? `${node}:leaf=${floatText(value[node])}`
        : `${node}:[f${input}<${floatText(threshold[node])}] yes=${low[node]},no=${low[node] + 1}`,
    ),
  ]);
  return `${lines.join('\n')}\n`;
}

export function forRbdt(
  model: Model,
  plain: Trees[],
  { file, scale, names: outputs }: Target,
  boosterJson: (sum: Trees, features: string[]) => string,
): Required<Pick<Written, 'companions' | 'notes' | 'snippets'>> {
  const link = linkOf(model);
  if (link === 'sorted') {
    const notes = [
      "XGBoost's quantiles may cross, so the snippet sorts each event's.",
      'RBDT cannot give several quantiles.',
    ];
    return { companions: [], snippets: [], notes };
  }
  const { inputs, sums } = withFilledInputs(plain, model.recipe.features.length);
  const names = inputs.map(({ feature }) => model.recipe.features[feature]);
  const stems = sums.map((_, fold) => (sums.length > 1 ? `.fold${fold}.rbdt` : '.rbdt'));
  const { parameters, fold } = foldCode(sums.length);
  const textLoads = stems.map(
    (stem, index) =>
      `        RBDT::LoadText(${cppString(`${file}${stem}.txt`)}, names, ${outputs.length || 1}, ${link === 'sigmoid' && !sums[index].sumsToScore}, 0),`,
  );
  const jsonLoads = stems.map((stem) => `        RBDT::LoadXGBoost(${cppString(`${file}${stem}.json`)}),`);
  const code = `#include <RVersion.h>
#include <TMVA/RBDT.hxx>

#include <cmath>
#include <limits>

// ${outputSentence(model, scale)}
${link === 'softmax' ? 'std::vector<float>' : 'float'} ${identifierFor(file)}_rbdt(${parameters}) {
  using TMVA::Experimental::RBDT;
  static const std::vector<RBDT> models = [] {
#if ROOT_VERSION_CODE >= ROOT_VERSION(6, 41, 0)
    return std::vector<RBDT>{
${jsonLoads.join('\n')}
    };
#else
    std::vector<std::string> names;
    for (int i = 0; i < ${inputs.length}; i++) names.push_back("f" + std::to_string(i));
    return std::vector<RBDT>{
${textLoads.join('\n')}
    };
#endif
  }();
${fillingCode(model, inputs)}
  return models[${fold}].Compute(inputs)${link === 'softmax' ? '' : '[0]'};
}
`;
  return {
    companions: stems.flatMap((stem, index) => [
      { ending: `${stem}.txt`, content: textDump(sums[index]) },
      { ending: `${stem}.json`, content: boosterJson(sums[index], names) },
    ]),
    snippets: [{ title: 'RBDT', ending: '.snippet.C', code }],
    notes: fillingNotes('RBDT', model, inputs),
  };
}
