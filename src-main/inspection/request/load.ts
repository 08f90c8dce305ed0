import { groups } from 'd3-array';
import { indicatorsOf } from '../../contract/data/categories.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import { columnsOfMethod } from '../../contract/from-data.ts';
import { listed } from '../../contract/wording.ts';
import { withoutOtherLists } from '../edits/lists.ts';
import { renameColumns } from '../edits/rename.ts';
import { setCategory, setParameter } from '../edits/routing.ts';
import { checkRows, scaleRows } from '../sample-table/add.ts';
import { checkAnalysis } from '../../selection/check.ts';
import { variedSamples } from '../../selection/variation-reach.ts';
import { sampleWeights } from '../../selection/weights.ts';
import { matchColumns } from '../../expressions/patterns.ts';
import { guessEventId, guessWeights } from '../guesses/bookkeeping.ts';
import { expandTexts, guessCategories, isTextColumn } from '../guesses/categories.ts';
import { guessUses } from '../guesses/classes.ts';
import type { Draft } from '../guesses/draft.ts';
import { guessFeatures, guessSentinels, usableColumns } from '../guesses/features.ts';
import { columnNames } from '../guesses/open.ts';
import { addFriends, alignSpellings, sayScales } from '../guesses/samples.ts';
import type { DataRequest } from './request.ts';
import { renumber, samplesCalled, editSample, addSampleCut, scaleSample, addAll } from './samples.ts';
import { setClasses, finishClasses } from './classes.ts';
import { setReweighting } from './reweighting.ts';

/** A column's name as it stands is that column, whatever it would mean as an expression. */
function asExpression(draft: Draft, text: string): string {
  return draft.events.schema.columns.has(text) ? quoteName(text) : text;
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
