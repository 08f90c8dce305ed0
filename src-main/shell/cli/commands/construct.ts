import { isUsed, particleText } from '../../../contract/particles.ts';
import { adoptFormulas, rebuildWarning } from '../../../contract/runs/features/construction.ts';
import { counted } from '../../../contract/wording.ts';
import type { Command } from '../command.ts';
import { withFindings } from '../findings.ts';
import { loadData, setLearner } from '../setup.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';

export const construct: Command<'construct'> = async (engine, flags) => {
  await setLearner(engine, flags);
  await loadData(engine, flags);
  const { result } = await engine.runs.complete('construct', {
    most: flags.most,
    events: flags.searchEvents,
  });
  const { formulas, auc, particles, tried, notes } = result;
  const harmless = formulas.filter(({ rebuilds }) => !rebuilds);
  if (flags.save !== undefined)
    await engine.api.edit({ edit: adoptFormulas(engine.session.analysis, harmless) });
  const warnings = formulas.flatMap(({ name, rebuilds }) =>
    rebuilds ? `${name} ${rebuildWarning(rebuilds)}.` : [],
  );
  const used = particles.filter(isUsed);
  return withFindings(engine, {
    json: { formulas, auc, objects: particles, tried, notes, warnings },
    text: paragraphs(
      used.length > 0 && ['Objects:', ...used.map(particleText)].join('\n  '),
      notes.join('\n'),
      formulas.length === 0
        ? `None of ${counted(tried, 'formula')} adds more than chance would.`
        : table(
            ['Formula', 'Gain in AUC', 'Name'],
            formulas.map(({ title, gain, name }) => [title, withError(gain.value, gain.error), name]),
          ),
      formulas.map(({ name, expression }) => `${name}=${expression}`).join('\n'),
      warnings.map((warning) => `Warning [spectator] ${warning}`).join('\n'),
      auc &&
        `AUC ${fixed(auc.before)} before and ${fixed(auc.after)} after, a gain of ${withError(auc.gain.value, auc.gain.error)}, ` +
          `on ${counted(auc.events, 'training event')} that had no part in choosing their formulas.`,
    ),
  });
};
