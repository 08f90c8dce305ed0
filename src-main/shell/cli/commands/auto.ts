import { autoOptionsSchema } from '../../../contract/auto.ts';
import { InputError } from '../../../contract/errors.ts';
import { singleBdtText } from '../../../contract/runs/portfolio.ts';
import { lossIn } from '../../../contract/target.ts';
import { estimateText } from '../../../contract/wording.ts';
import type { Engine } from '../../../engine/engine.ts';
import { figuresOf, mainFigure } from '../../../statistics/comparison.ts';
import type { Command, Outcome } from '../command.ts';
import { modelOutcome } from '../model-outcome.ts';
import { loadForEvaluation, setLearner } from '../setup.ts';
import { paragraphs } from '../text.ts';

/** Offers the best single BDT, and with a path trains and saves it. Where Auto had no ensemble, its model is a BDT. */
async function singleBdtOutcome(engine: Engine, model: string, path?: string): Promise<Outcome> {
  const { singleBdt } = engine.state.auto;
  const offer = singleBdt ? singleBdtText(singleBdt) : '';
  if (path === undefined) return { json: { singleBdt }, text: offer && `${offer} --out-bdt saves it.` };
  const id = singleBdt
    ? engine.runs.start('train', { learner: 'bdt', settings: singleBdt.settings }).id
    : model;
  const { test } = await engine.runs.model(id);
  await engine.api.saveModel({ id, path });
  const tested = test ? ` Its test ${mainFigure(test).title} is ${estimateText(mainFigure(test))}.` : '';
  return {
    json: { singleBdt: { ...singleBdt, test: test && figuresOf(test) } },
    text: `${offer} Saved the BDT to ${path}.${tested}`.trimStart(),
  };
}

export const auto: Command<'auto'> = async (engine, flags) => {
  const given = Object.fromEntries(flags.set ?? []);
  if (Object.keys(lossIn(given)).length < Object.keys(given).length)
    throw new InputError('Auto chooses the settings, so --set takes only loss and quantiles.');
  if (flags.set) await setLearner(engine, { set: flags.set });
  await loadForEvaluation(engine, { cutAt: { kind: 'auto' }, ...flags });
  const { id } = await engine.api.auto(autoOptionsSchema.parse(flags));
  const steps = engine.state.auto.steps.map(({ title, outcome }) => ({ title, outcome }));
  const { json, text } = await modelOutcome(engine, id, flags);
  const single = await singleBdtOutcome(engine, id, flags.outBdt);
  return {
    json: { ...json, steps, ...single.json },
    text: paragraphs(steps.map(({ title, outcome }) => `${title}: ${outcome}`).join('\n'), text, single.text),
  };
};
