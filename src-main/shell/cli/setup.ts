// Starts the engine, and puts the values of a command's flags into its analysis.
import { constants } from 'node:os';
import { setCaption } from '../../contract/data/edits.ts';
import { InputError } from '../../contract/errors.ts';
import { evaluatedNames } from '../../contract/evaluation.ts';
import {
  findSetting,
  parseSetting,
  type SettingDeclarations,
  type SettingValues,
} from '../../contract/settings.ts';
import { adoptFormulas } from '../../contract/runs/features/construction.ts';
import { learnerChoice } from '../../contract/runs/train.ts';
import { listed } from '../../contract/wording.ts';
import type { Engine } from '../../engine/engine.ts';
import { type DataFlags, dataFlags } from '../../engine/flags/data.ts';
import { type Needs, requestOf } from '../../engine/flags/request.ts';
import { type Pair, parsePair, type ValuesOf } from '../../engine/flags/flag.ts';
import type { FlatFlags } from '../../engine/flags/flat.ts';
import type { engineFlags, FlagsOf } from '../../engine/flags/index.ts';
import {
  type EvaluationFlags,
  evaluationOf,
  type LearnerFlags,
  type OutputFlags,
} from '../../engine/flags/model.ts';
import { massWindowOf } from '../../expressions/intervals.ts';
import { tell } from './progress.ts';

/** Starts an engine that is closed, with its children and files, if the process is told to stop. */
export async function startEngine({ seed, threads }: ValuesOf<typeof engineFlags>): Promise<Engine> {
  const { Engine } = await import('../../engine/engine.ts');
  const engine = new Engine(threads);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, function quit() {
      if (signal === 'SIGINT' && engine.auto.stop()) {
        tell('Finishing with the best model so far. Press Ctrl+C again to quit.');
        process.once(signal, quit);
      } else
        void engine
          .close({ disconnected: signal === 'SIGHUP' })
          .finally(() => process.exit(128 + constants.signals[signal]));
    });
  }
  if (seed !== undefined) await engine.api.edit({ edit: { seed } });
  return engine;
}

/** The values of `--set`, checked and typed. */
export function readSettings(declarations: SettingDeclarations, pairs: Pair[] = []): SettingValues {
  return Object.fromEntries(
    pairs.map(([name, value]) => [name, parseSetting(name, findSetting(declarations, name), value)]),
  );
}

/** It is called before any file is read, so that a wrong setting is refused at once. */
export async function setLearner(
  engine: Engine,
  { model, set, design }: LearnerFlags & { design?: object },
): Promise<void> {
  if (design && (model ?? set))
    throw new InputError('--design says what to train, so it takes no --model or --set.');
  const { findLearner } = await import('../../learners/index.ts');
  const { name, settings } = findLearner(model ?? 'bdt');
  await engine.api.edit({ edit: { learner: name, settings: { [name]: readSettings(settings, set) } } });
}

/** Checks the flags, puts their settings in the analysis, and gives the learners' names. */
export async function setLearners(
  engine: Engine,
  { models, set = [] }: Pick<FlagsOf<'compare'>, 'models' | 'set'>,
): Promise<string[]> {
  const { findLearner, learners } = await import('../../learners/index.ts');
  const chosen = [...new Set(models?.flatMap((names) => names.split(',')).map(findLearner) ?? learners)];
  const stray = set.find((pair) => !chosen.some(({ name }) => pair.startsWith(`${name}.`)));
  if (stray !== undefined)
    throw new InputError(`--set takes MODEL.NAME=VALUE here, for one of the chosen models, not "${stray}".`);
  const settings = chosen.map(({ name, settings: declared }) => {
    const own = set.filter((pair) => pair.startsWith(`${name}.`));
    const pairs = own.map((pair) => parsePair(pair.slice(name.length + 1), '--set'));
    return [name, readSettings(declared, pairs)];
  });
  await engine.api.edit({ edit: { settings: Object.fromEntries(settings) } });
  return chosen.map(({ name }) => name);
}

/** The flags come before the files are read, so the samples that they name are looked for afterwards. */
async function checkNamedSamples({ api, session: { analysis } }: Engine): Promise<void> {
  const check = (flag: string, names: string[], noun: string, known: string[]): void => {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new InputError(`${flag} names "${unknown}", which is no ${noun}. Choose from ${listed(known)}.`);
  };
  const { evaluation } = analysis;
  const { signals, simulated } = evaluatedNames(analysis);
  const { series = [] } = analysis.groupBy === null ? {} : await api.cutFlow({});
  const processes = series.filter(({ group }) => group !== 'unlabelled').map(({ process }) => process);
  const owners = [...new Set([...simulated, ...processes])];
  check('--expected', Object.keys(evaluation.sampleYields), 'simulated sample', owners);
  check('--cut-for', Object.keys(evaluation.signalCuts), 'signal', signals);
  check('--for-signal', evaluation.signal === null ? [] : [evaluation.signal], 'signal', signals);
}

/** Gives single categories their own features, learner or settings. */
async function setOwnCategories({ api, session }: Engine, flags: DataFlags): Promise<void> {
  const { categoryFeatures = [], categoryModel = [], categorySet = [] } = flags;
  const named = new Set([...categoryFeatures, ...categoryModel, ...categorySet].map(([name]) => name));
  if (named.size === 0) return;
  const { analysis } = session;
  const { categories = [] } = (await api.routing({})).category ?? {};
  if (!analysis.category)
    throw new InputError("A category's own features, model or settings need --category.");
  const [{ findLearner }, { matchColumns }] = await Promise.all([
    import('../../learners/index.ts'),
    import('../../expressions/patterns.ts'),
  ]);
  const own = [...named].map((name) => {
    const { value } = categories.find((category) => category.name === name) ?? {};
    if (value === undefined)
      throw new InputError(
        `There is no category ${name}. Choose from ${listed(categories.map((it) => it.name))}.`,
      );
    const of = <T>(pairs: Pair<T>[]): T[] => pairs.filter(([its]) => its === name).map(([, given]) => given);
    const [patterns, model, set] = [
      of(categoryFeatures).flatMap((it) => it.split(',')),
      of(categoryModel).at(-1),
      of(categorySet),
    ];
    const learner = findLearner(model ?? analysis.learner);
    // Without a learner of its own, it changes the settings that the others have.
    const common = model === undefined ? learnerChoice(analysis).settings : {};
    const choice = { learner: learner.name, settings: { ...common, ...readSettings(learner.settings, set) } };
    return {
      value,
      ...(patterns.length > 0 && { features: matchColumns(patterns, analysis.features) }),
      ...((model !== undefined || set.length > 0) && { choice }),
    };
  });
  await api.edit({ edit: { category: { ...analysis.category, own } } });
}

async function setFlat({ api }: Engine, { flatIn, flatClass, flatStrength }: FlatFlags): Promise<void> {
  if (flatIn)
    await api.edit({ edit: { flat: { variables: flatIn, classes: flatClass, strength: flatStrength } } });
  else if ((flatClass ?? flatStrength) !== undefined)
    throw new InputError('--flat-class and --flat-strength need --flat-in, to name the variables.');
}

const BESIDE_ANALYSIS = ['analysis', 'guesses', 'save', 'sumSignals'];

/** Builds the engine's analysis from the flags, and prints what was guessed. */
export async function loadData(engine: Engine, flags: DataFlags & FlatFlags, needs?: Needs): Promise<void> {
  const given = (name: string): boolean => [flags[name as keyof DataFlags] ?? []].flat().length > 0;
  if (flags.analysis && Object.keys(dataFlags).some((name) => given(name) && !BESIDE_ANALYSIS.includes(name)))
    throw new InputError('--analysis states the events, so it takes no files and no flag that changes them.');
  if (flags.analysis) await engine.data.adopt(flags.analysis);
  else tell((await engine.data.load(requestOf(flags, needs))).guesses.join('\n'));
  if (flags.sumSignals)
    await engine.api.edit({
      edit: { evaluation: { ...engine.session.analysis.evaluation, sumSignals: true } },
    });
  await checkNamedSamples(engine);
  await setFlat(engine, flags);
  await setOwnCategories(engine, flags);
}

export async function loadForEvaluation(engine: Engine, flags: DataFlags & EvaluationFlags): Promise<void> {
  const { window: text, sidebands } = flags;
  if (sidebands !== undefined && text === undefined)
    throw new InputError('--sidebands needs the --window that they stand for.');
  const window = text && sidebands !== undefined ? massWindowOf(text, sidebands) : text;
  await engine.api.edit({ edit: { evaluation: evaluationOf(flags) } });
  await loadData(engine, flags);
  const ofCuts = [text, flags.cutAt, flags.point, flags.expected].flat().some((given) => given !== undefined);
  if (ofCuts && engine.session.analysis.target?.kind === 'values')
    tell(
      'A regression has no cut or yields, so the flags for those change nothing. --cut selects its events.',
    );
  if (window !== undefined)
    await engine.api.edit({ edit: { evaluation: { ...engine.session.analysis.evaluation, window } } });
}

/** With `--construct`, adds the formulas that are found on the training events, and prints them. */
export async function constructIfAsked(
  engine: Engine,
  { construct }: { construct?: boolean },
): Promise<void> {
  if (!construct) return;
  const { result } = await engine.runs.complete('construct', { estimate: false, rebuilds: 'skip' });
  const { formulas, notes } = result;
  await engine.api.edit({ edit: adoptFormulas(engine.session.analysis, formulas) });
  const found = formulas.map(({ name, expression }) => `Constructed ${name}=${expression}`);
  tell([...notes, ...(found.length > 0 ? found : ['No formula was worth adding.'])].join('\n'));
}

/** Puts the label and the titles of the report's plots in the analysis. */
export async function stylePlots(
  { api, session }: Engine,
  { plotLabel = [], plotTitle = [] }: Pick<OutputFlags, 'plotLabel' | 'plotTitle'>,
): Promise<void> {
  if (plotLabel.length + plotTitle.length === 0) return;
  const { columns } = await api.overview({});
  for (const [column, text] of plotTitle) {
    if (!columns.some(({ name }) => name === column))
      throw new InputError(`--plot-title names "${column}", which is no column.`);
    const [, title = text, unit = ''] = /^(.*) \[([^[\]]*)\]$/.exec(text) ?? [];
    await api.edit({ edit: setCaption(session.analysis, column, title, unit) });
  }
  await api.edit({ edit: { figures: { ...session.analysis.figures, ...Object.fromEntries(plotLabel) } } });
}

export async function loadForTraining(
  engine: Engine,
  flags: DataFlags & EvaluationFlags & LearnerFlags & { construct?: boolean },
): Promise<void> {
  await setLearner(engine, flags);
  await loadForEvaluation(engine, flags);
  await constructIfAsked(engine, flags);
}
