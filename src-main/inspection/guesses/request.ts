import { basename } from 'node:path';
import { groups } from 'd3-array';
import type { Analysis, Sample } from '../../contract/analysis.ts';
import { indicatorsOf } from '../../contract/data/categories.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import { withRenames } from '../../contract/evaluation.ts';
import { columnsOfMethod, type FromDataOrder } from '../../contract/from-data.ts';
import { groupName } from '../../contract/groups.ts';
import { numberOf, proposedReweighting, signalCaution, whyUnusable } from '../../contract/runs/reweight.ts';
import { namedClasses } from '../../contract/target.ts';
import { listed } from '../../contract/wording.ts';
import { withoutOtherLists } from '../edits/lists.ts';
import { renameColumns } from '../edits/rename.ts';
import { setCategory, setParameter } from '../edits/routing.ts';
import { addTable, checkRows, scaleRows } from '../sample-table/add.ts';
import { readSampleTable, sortOutTables } from '../sample-table/read.ts';
import type { SampleRow } from '../sample-table/rows.ts';
import { checkAnalysis } from '../../selection/check.ts';
import { variedSamples } from '../../selection/variation-reach.ts';
import { sampleWeights } from '../../selection/weights.ts';
import { matchColumns } from '../../expressions/patterns.ts';
import { guessEventId, guessWeights } from './bookkeeping.ts';
import { expandTexts, guessCategories, isTextColumn } from './categories.ts';
import { guessClasses, guessLackingLabel, guessUses } from './classes.ts';
import type { Draft } from './draft.ts';
import { guessFeatures, guessSentinels, usableColumns } from './features.ts';
import { completeLabel, type Label } from './label.ts';
import { columnNames } from './open.ts';
import { fileStem } from './sample-names.ts';
import { addFriends, addSamples, alignSpellings, type FileGroup, sayScales } from './samples.ts';
import {
  classLabel,
  columnFor,
  groupTestSamples,
  guessSeveralClasses,
  sayClasses,
  setRegression,
} from './target.ts';

/** Samples go by any of their names. What is left undefined is as `proposedReweighting` has it. */
export interface ReweightingRequest extends Partial<
  Record<'variables' | 'from' | 'to' | 'applied', string[]>
> {
  region?: string;
  cap?: number;
}

/** A request is an analysis as the command line states it. Whatever is left undefined is guessed. */
export interface DataRequest {
  /** The paths of sample tables. */
  tables: string[];
  groups: FileGroup[];
  needsClasses: boolean;
  needsFeatures: boolean;
  /** Files that were given without a role are simulation, even where nothing tells their class. */
  simulates?: boolean;
  fromData?: FromDataOrder;
  reweighting?: ReweightingRequest;
  /** Otherwise no spelling, class, use, weight, ID or sentinel is guessed. */
  guess: boolean;
  sourceNumbers?: number[];
  renames: Analysis['renames'];
  /** These parts need no look at the files. */
  given: Pick<Analysis, 'formulas' | 'cuts' | 'sentinels' | 'objects' | 'copiesBy' | 'particles'>;
  split?: Analysis['split'];
  label?: Pick<Label, 'column'> & Partial<Label>;
  /** With it there are several classes, and these are the weights that some have in the discriminant. */
  classWeights?: Record<string, number>;
  /** A column or an expression to regress. */
  target?: string;
  weight?: string;
  sampleEdits: [sample: string, edit: Partial<Sample>][];
  /** Each is a FILE argument. */
  friends?: [sample: string, files: string][];
  groupBy?: string;
  category?: string;
  parameter?: { name: string; at?: number };
  variations?: Analysis['variations'];
  /** These hold names or `*` patterns. */
  eventId?: string[];
  spectators: string[];
  rivals?: string[];
  features?: string[];
  ignored: string[];
  dropDuplicates: boolean;
}

/** A sample is named after its file or its tree. */
export function aliasesOf({ sources: [{ path, tree }] }: Sample): string[] {
  return [fileStem(path), basename(path), path, ...(tree ? [tree, basename(tree)] : [])];
}

function renumber(draft: Draft, numbers: number[]): void {
  const { samples, nextSourceNumber } = draft.analysis;
  if (numbers.length !== nextSourceNumber)
    throw new InputError(`--source-numbers needs one number for each of the ${nextSourceNumber} files.`);
  const numbered = samples.map((sample) => ({
    ...sample,
    sources: sample.sources.map((source) => ({ ...source, number: numbers[source.number] })),
  }));
  draft.edit({
    samples: numbered.sort((a, b) => a.sources[0].number - b.sources[0].number),
    nextSourceNumber: Math.max(...numbers) + 1,
  });
}

function samplesCalled(draft: Draft, wanted: string): Sample[] {
  const { samples } = draft.analysis;
  const ways: ((sample: Sample) => boolean)[] = [
    ({ name }) => name === wanted,
    ({ name }) => name === draft.otherNames.get(wanted),
    ({ group }) => group === wanted,
    (sample) => aliasesOf(sample).includes(wanted),
  ];
  const found = ways.map((way) => samples.filter(way)).find(({ length }) => length > 0);
  if (!found) {
    throw new InputError(
      `There is no sample "${wanted}". The samples are ${listed(
        samples.map(({ name }) => name),
        20,
      )}.`,
    );
  }
  return found;
}

function editSample(draft: Draft, wanted: string, edit: Partial<Sample>): void {
  const found = samplesCalled(draft, wanted);
  draft.editSamples((sample) => found.includes(sample) && edit);
}

/** The flag adds to a table's cut, without which stitched samples would overlap. */
function addSampleCut(draft: Draft, wanted: string, cut: string): void {
  const found = samplesCalled(draft, wanted);
  draft.editSamples(
    (sample) => found.includes(sample) && { cut: sample.cut ? `(${sample.cut}) && (${cut})` : cut },
  );
}

/** A factor multiplies the scale that a table gives, as a K-factor does. */
function scaleSample(draft: Draft, wanted: string, scale: Sample['scale'], rows: SampleRow[]): void {
  const found = samplesCalled(draft, wanted);
  const isInTable = ({ name }: Sample): boolean => rows.some(({ sample }) => sample.name === name);
  if (scale.kind === 'crossSection' && found.filter(isInTable).length > 1)
    throw new InputError(
      `--scale would give one cross-section to each of the ${found.length} samples of "${wanted}". Give a factor, or change the table.`,
    );
  draft.editSamples((sample) => {
    if (!found.includes(sample)) return false;
    const own = sample.scale;
    if (scale.kind === 'crossSection' || !isInTable(sample)) return { scale };
    if (own.kind === 'factor') return { scale: { ...own, factor: own.factor * scale.factor } };
    return { scale: { ...own, crossSection: own.crossSection * scale.factor } };
  });
}

/** Adds the tables' samples and then the files'. Gives the tables' rows, and the samples that have no role yet. */
async function addAll(draft: Draft, request: DataRequest): Promise<[SampleRow[], undecided: string[]]> {
  const { variations } = request;
  const paths = [...request.tables];
  const fileGroups: FileGroup[] = [];
  for (const group of request.groups) {
    const { tables, others } = await sortOutTables(group.paths);
    paths.push(...tables);
    fileGroups.push({ ...group, paths: others, variations });
  }
  const rows: SampleRow[] = [];
  for (const path of paths)
    rows.push(...(await addTable(draft, await readSampleTable(path), { variations })));
  const added = await addSamples(draft, fileGroups);
  // Yields and cuts were given before the files were read, and perhaps under a sample's other name.
  const known = new Set(draft.analysis.samples.map(groupName));
  const renames = new Map([...draft.otherNames].filter(([other]) => !known.has(other)));
  draft.edit({ evaluation: withRenames(draft.analysis.evaluation, renames) });
  return [rows, added.filter((_, index) => !fileGroups[index].role).flat()];
}

/** A column's name as it stands is that column, whatever it would mean as an expression. */
function asExpression(draft: Draft, text: string): string {
  return draft.events.schema.columns.has(text) ? quoteName(text) : text;
}

async function setClasses(
  draft: Draft,
  { label: given, target, classWeights, needsClasses, guess }: DataRequest,
  undecided: string[],
): Promise<void> {
  if (target !== undefined) return setRegression(draft, columnFor(draft, 'target', target), undecided);
  if (classWeights) draft.edit({ target: { kind: 'classes', weights: classWeights } });
  if (classWeights && !given) return guessSeveralClasses(draft, undecided);
  if (!given) {
    if (guess)
      await guessLackingLabel(
        draft,
        draft.analysis.samples.map(({ name }) => name),
      );
    const rival = guess ? await guessClasses(draft, undecided, needsClasses) : null;
    if (rival === null || !needsClasses) return;
    throw new InputError(
      `The classes could be the files, or the values of "${rival}". Give --signal and --background, or --label ${rival}.`,
    );
  }
  const label = { ...given, column: columnFor(draft, 'label', given.column) };
  const labelled = draft.analysis.samples.filter(({ role }) => role === 'labelled').map(({ name }) => name);
  if (labelled.length === 0)
    throw new InputError(
      'A label splits the files given without --signal or --background, and there are none.',
    );
  const lacking = draft.events.column(label.column).absentFrom.filter((name) => labelled.includes(name));
  // A pair of trees named for their classes needs no label, and may well be tested on a table that has one.
  draft.editSamples(({ name }) => lacking.includes(name) && { role: 'data' });
  if (guess && lacking.length > 0) await guessClasses(draft, lacking, false);
  const unplaced = draft.analysis.samples.filter(
    ({ name, role }) => lacking.includes(name) && role !== 'signal' && role !== 'background',
  );
  if (unplaced.length > 0)
    throw new InputError(
      `The label "${label.column}" is not in every file of ${listed(unplaced.map(({ name }) => name))}.`,
    );
  const having = labelled.filter((name) => !lacking.includes(name));
  if (classWeights) return draft.edit({ label: await classLabel(draft, having, label) });
  const completed = await completeLabel(draft, having, label);
  if (completed.problem !== null) {
    throw new InputError(
      `${completed.problem}${completed.label.signal.length > 0 ? ' Choose with --signal-value and --background-value.' : ''}`,
    );
  }
  draft.edit({ label: completed.label });
}

function finishClasses(draft: Draft, weights: Record<string, number>): void {
  groupTestSamples(draft);
  sayClasses(draft);
  const names = namedClasses(draft.analysis).map(({ name }) => name);
  const unknown = Object.keys(weights).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `--class-weight names "${unknown}", which is no class. Choose from ${listed(names)}.`,
    );
}

async function setFeatures(draft: Draft, request: DataRequest, named: string[]): Promise<void> {
  const { features: patterns, guess, needsFeatures, dropDuplicates } = request;
  const wanted = patterns ? matchColumns(patterns, columnNames(draft)) : columnNames(draft);
  const offered = await withoutOtherLists(draft.events, usableColumns(draft, wanted));

  if (guess) await guessSentinels(draft, [...named, ...offered, ...draft.analysis.rivals]);
  if (!needsFeatures && !dropDuplicates) return;
  const texts = named.filter((name) => isTextColumn(draft.events, name));
  draft.edit({ features: named.filter((name) => !texts.includes(name)) });
  checkAnalysis(draft.events);
  await guessFeatures(draft, offered);
  await expandTexts(draft, texts);
  if (guess) await guessCategories(draft, wanted);
  const features = new Set(draft.analysis.features);
  const ordered = wanted.flatMap((name) =>
    isTextColumn(draft.events, name) ? indicatorsOf(draft.analysis, [name]) : name,
  );
  draft.edit({ features: [...new Set(ordered)].filter((name) => features.has(name)) });

  const lists = wanted.filter((name) => draft.events.column(name).list && !draft.reserved.has(name));
  if (lists.length > 0)
    draft.say(`Lists are features only through --define or --objects: ${listed(lists)}.`, 'column', lists);
}

/** With `fromAll`, every sample that is not matched is reweighted. By default those that are reweighted take the factor. */
export function setReweighting(draft: Draft, request: ReweightingRequest, fromAll = false): void {
  const { analysis } = draft;
  const numbers = (names?: string[]): number[] | undefined =>
    names?.flatMap((name) => samplesCalled(draft, name).map(numberOf));
  const proposed = proposedReweighting(
    analysis,
    request.variables && matchColumns(request.variables, columnNames(draft)),
  );
  const to = numbers(request.to) ?? proposed.to;
  const others =
    fromAll || request.to
      ? analysis.samples.filter((sample) => !sample.fromData).map(numberOf)
      : proposed.from;
  const from = numbers(request.from) ?? others.filter((number) => !to.includes(number));
  const { region = proposed.region, cap = proposed.cap } = request;
  const reweighting = {
    ...proposed,
    from,
    to,
    region: region === '1' ? null : region,
    cap,
    applied: numbers(request.applied) ?? from,
  };
  const refusal = whyUnusable(analysis, reweighting);
  if (refusal !== null) throw new InputError(refusal);
  draft.edit({ reweighting });
  const caution = signalCaution(analysis, reweighting);
  if (caution !== null) draft.say(`${caution} --reweight-if names one.`, 'reweighting');
}

/** The data are the samples that were given as such, or else those that were given no role. */
function dataAmong({ analysis }: Draft, undecided: string[]): string[] {
  const names = analysis.samples.filter(({ role }) => role === 'data').map(({ name }) => name);
  const given = names.filter((name) => !undecided.includes(name));
  if (names.length === 0)
    throw new InputError('There are no data to take classes from. Give them with --data.');
  return given.length > 0 ? given : names;
}

/** Builds the analysis with the same guesses as `openFiles`, each of which the request may override. */
export async function loadRequest(draft: Draft, request: DataRequest): Promise<void> {
  const [rows, undecided] = await addAll(draft, request);
  const { guess, sourceNumbers } = request;
  for (const [name, same] of groups(request.friends ?? [], ([sample]) => sample))
    await addFriends(
      draft,
      samplesCalled(draft, name),
      same.map(([, files]) => files),
    );
  if (sourceNumbers) renumber(draft, sourceNumbers);
  renameColumns(draft, request.renames);
  if (guess) alignSpellings(draft, new Set());
  draft.edit({
    ...request.given,
    split: request.split ?? draft.analysis.split,
  });
  draft.edit({ weight: request.weight === undefined ? null : asExpression(draft, request.weight) });
  const { sentinels, copiesBy, particles } = request.given;
  for (const name of particles.flatMap(({ columns }) => Object.values(columns))) draft.events.column(name);
  for (const name of [...sentinels.flatMap(({ columns }) => columns ?? []), ...(copiesBy ?? [])])
    draft.events.column(name);
  await checkRows(draft, rows);
  for (const [name, { weight }] of request.sampleEdits)
    if (weight) editSample(draft, name, { weight: asExpression(draft, weight) });
  for (const [name, { cut }] of request.sampleEdits) if (cut) addSampleCut(draft, name, cut);

  const names = columnNames(draft);
  const [eventId, spectators, ignored] = [request.eventId ?? [], request.spectators, request.ignored].map(
    (patterns) => matchColumns(patterns, names),
  );
  // A feature named outright is used whatever it looks like. One that a pattern matches is still checked.
  const named = [...new Set(request.features)].filter(
    (name) => draft.events.schema.columns.has(name) && !ignored.includes(name),
  );
  draft.edit({ unusedLists: ignored.filter((name) => draft.events.schema.columns.get(name)?.list) });
  for (const name of [...eventId, ...spectators, ...ignored, ...named]) draft.reserved.add(name);
  const rivals = matchColumns(request.rivals ?? [], names);
  for (const name of rivals) draft.reserved.add(name);
  draft.edit({ rivals });
  if (request.groupBy !== undefined) draft.reserved.add(request.groupBy);
  draft.edit({ eventId, spectators, groupBy: request.groupBy ?? null });
  checkAnalysis(draft.events);

  if (!request.features && ignored.length === 0) await draft.readNumbers();
  const { fromData, simulates, reweighting } = request;
  const data = fromData ? dataAmong(draft, undecided) : [];
  const open = undecided.filter((name) => !data.includes(name));
  for (const column of columnsOfMethod(fromData?.method ?? null)) draft.reserved.add(column);
  if (!fromData || open.length > 0 || request.label) await setClasses(draft, request, open);
  if (fromData || simulates)
    draft.editSamples(
      ({ name, role }) =>
        open.includes(name) && role === 'data' && { role: fromData ? 'signal' : 'background' },
    );
  if (guess && !request.split) guessUses(draft);
  if (request.classWeights) finishClasses(draft, request.classWeights);
  if (guess && request.weight === undefined)
    guessWeights(
      draft,
      draft.analysis.samples.map(({ name }) => name),
    );
  const weights = sampleWeights(draft.events);
  const unweighted = draft.analysis.samples
    .filter((_, index) => weights[index] === null)
    .map(({ name }) => name);
  if (draft.analysis.weight !== null && unweighted.length > 0)
    draft.say(
      `Events of ${listed(unweighted)} have weight 1, as there is no such column.`,
      'weight',
      unweighted,
    );
  // What a cross-section is divided by depends on the weight, which may have been guessed.
  await scaleRows(draft, rows);
  for (const [name, { scale }] of request.sampleEdits) if (scale) scaleSample(draft, name, scale, rows);
  await draft.events.readTotals();
  sayScales(draft, draft.analysis.samples);
  if (guess) await guessEventId(draft, names);
  draft.edit({ variations: request.variations ?? [] });
  for (const variation of draft.analysis.variations) variedSamples(draft.events, variation);
  const { category, parameter } = request;
  if (parameter) await setParameter(draft, parameter.name, parameter.at);
  if (fromData) {
    await (await import('../edits/from-data.ts')).setFromData(draft, { ...fromData, samples: data });
  }
  await setFeatures(draft, request, named);
  if (category !== undefined) await setCategory(draft, category);
  if (request.dropDuplicates) draft.edit({ distinctBy: draft.analysis.features });
  if (reweighting) setReweighting(draft, reweighting);
}
