// ROOT's RBDT reads XGBoost's text dump. Writing that too spares the user a conversion in Python.
import type { Snippet } from '../../contract/exports.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { floatText } from '../../numerics/float32.ts';
import { cppString, foldCode, identifierFor } from './cpp-text.ts';
import type { Target, Written } from './format.ts';
import {
  fillingCode,
  fillingNotes,
  foldEndings,
  withFilledInputs,
  withInterceptInside,
} from './plain-trees.ts';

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
  { file, scale }: Target,
): Required<Pick<Written, 'companions' | 'notes'>> & { snippet: Snippet } {
  const { inputs, sums } = withFilledInputs(plain, model.recipe.features.length);
  const endings = foldEndings(sums.length, 'rbdt.txt').map((ending) => ending || '.rbdt.txt');
  const { parameters, fold } = foldCode(sums.length);
  const loads = endings.map(
    (ending, index) =>
      `        RBDT::LoadText(${cppString(file + ending)}, names, 1, ${!sums[index].sumsToScore}, 0),`,
  );
  const code = `#include <TMVA/RBDT.hxx>

#include <cmath>
#include <limits>

// The score. An event is signal from ${scale.cut} up.
float ${identifierFor(file)}_rbdt(${parameters}) {
  using TMVA::Experimental::RBDT;
  static const std::vector<RBDT> models = [] {
    std::vector<std::string> names;
    for (int i = 0; i < ${inputs.length}; i++) names.push_back("f" + std::to_string(i));
    return std::vector<RBDT>{
${loads.join('\n')}
    };
  }();
${fillingCode(model, inputs)}
  return models[${fold}].Compute(inputs)[0];
}
`;
  return {
    companions: endings.map((ending, index) => ({ ending, content: textDump(sums[index]) })),
    snippet: { title: 'RBDT', ending: '.snippet.C', code },
    notes: fillingNotes('RBDT', model, inputs),
  };
}
