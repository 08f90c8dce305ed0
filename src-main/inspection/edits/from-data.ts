import { sum } from 'd3-array';
import type { Analysis } from '../../contract/analysis.ts';
import { setFeatures, setRole } from '../../contract/data/edits.ts';
import { dataClassesOf, dataSamples, withFromData, withoutFromData } from '../../contract/data/twins.ts';
import { InputError } from '../../contract/errors.ts';
import { withSamplesChanged } from '../../contract/evaluation.ts';
import {
  columnsOfMethod,
  type DataClasses,
  type FromData,
  type FromDataOrder,
} from '../../contract/from-data.ts';
import { type Interval, type MassWindow, withWindow } from '../../contract/mass-window.ts';
import { listed, roundedTo } from '../../contract/wording.ts';
import { thinRows } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { argsort } from '../../kernels/sort.ts';
import type { Rows } from '../../numerics/rows.ts';
import type { Events } from '../../selection/events.ts';
import { selectionOf } from '../../selection/selection.ts';
import { addEvent, emptySpectrum, findPeak, massAt } from '../../statistics/mass/spectrum.ts';
import { isNumber } from '../../store/schema.ts';
import type { Draft } from '../guesses/draft.ts';
import { rangeOf } from '../../frames/axis.ts';
import { rowsWithin } from '../views/histograms.ts';

const ROWS_FOR_MASS = 5000;
const MIN_VALUES = 20;
/** Between neighbours in the mass, sWeights differ by less than this share of their variance. */
const MAX_ROUGHNESS = 0.2;
/** In the peak's half widths, which makes about 2.5 σ. The sidebands start twice as far out. */
const WINDOW_REACH = 1.7;

/** The selected rows of the named samples. */
export async function rowsOfSamples(events: Events, names: string[]): Promise<Rows> {
  const selection = await selectionOf(events);
  const spans = selection.spans.filter(({ source }) =>
    names.includes(events.analysis.samples[source.sample].name),
  );
  return rowsWithin(await selection.rows('all'), spans);
}

/** Finds the columns of which the sWeights are a smooth function, as they are of no fair feature. The mass comes first. */
async function columnsBehindSweights(
  events: Events,
  column: string,
  all: Rows,
): Promise<{ name: string; isMass: boolean }[]> {
  const rows = thinRows(all, ROWS_FOR_MASS);
  const sWeights = gather(await events.feature(column), rows);
  const mean = sum(sWeights) / rows.length;
  const spread = 2 * sum(sWeights, (value) => (value - mean) ** 2);
  const names = events.columns.filter((own) => own.name !== column && isNumber(own)).map(({ name }) => name);
  const found = await events.mapFeatures(names, (values, index) => {
    const own = Float64Array.from(rows, (row) => values[row] || 0);
    // Ties are in the file's order, which may be that of the mass.
    if (new Set(own).size < MIN_VALUES) return [];
    const ordered = gather(sWeights, argsort(own));
    const steps = sum(ordered, (value, at) => (value - ordered[at - 1]) ** 2);
    // Another species' sWeights rise or fall with these, where a mass has them peak in its middle.
    const isMass = Math.max(ordered[0], ordered[ordered.length - 1]) < mean;
    return steps < MAX_ROUGHNESS * spread ? [{ name: names[index], isMass, steps }] : [];
  });
  return found.flat().sort((a, b) => Number(b.isMass) - Number(a.isMass) || a.steps - b.steps);
}

/** The window goes around a simulated signal if there is one, as the data may show no peak. */
async function markedOut(
  events: Events,
  variable: string,
  names: string[],
  given?: Interval,
): Promise<MassWindow> {
  const [masses, { weights }] = [await events.feature(variable), await selectionOf(events)];
  const rows = await rowsOfSamples(events, names);
  const { min, max } = rangeOf(masses, rows);
  if (!(min < max))
    throw new InputError(`The selected data do not differ in ${variable}, so it has no sidebands.`);
  const signals = events.analysis.samples.filter(({ role }) => role === 'signal').map(({ name }) => name);
  const spectrum = emptySpectrum([min, max]);
  for (const row of signals.length > 0 ? await rowsOfSamples(events, signals) : rows)
    if (masses[row] >= min && masses[row] <= max) addEvent(spectrum, masses[row], weights[row]);
  const peak = findPeak(spectrum);
  const centre = given ? (given[0] + given[1]) / 2 : massAt([min, max], peak.centre);
  const reach = given ? given[1] - centre : WINDOW_REACH * peak.halfWidth * (max - min);
  const decimals = Math.ceil(-Math.log10(reach / 20));
  const tidy = (ends: Interval): Interval => ends.map((end) => roundedTo(end, decimals)) as Interval;
  const whole = {
    variable,
    window: given ?? tidy([centre - reach, centre + reach]),
    sidebands: [tidy([min, max])],
  };
  return { ...whole, sidebands: withWindow(whole, tidy([centre - 2 * reach, centre + 2 * reach])).sidebands };
}

async function completed(
  draft: Draft,
  method: NonNullable<FromDataOrder['method']>,
  names: string[],
): Promise<FromData> {
  const events = draft.events.edited({ reweighting: null });
  if (method.kind === 'splot') return method;
  if (method.kind === 'sweight') {
    if (method.variable !== null) return method;
    const behind = await columnsBehindSweights(events, method.column, await rowsOfSamples(events, names));
    const variable = behind.at(0)?.isMass ? behind[0].name : null;
    if (variable !== null)
      draft.say(`The sWeights were made from ${variable}, so it is a spectator.`, 'column', [variable]);
    const others = behind.map(({ name }) => name).filter((name) => name !== variable);
    draft.edit(setFeatures(draft.analysis, others, false));
    for (const name of others) draft.reserved.add(name);
    if (others.length > 0)
      draft.say(`Left out ${listed(others)}, which would give the sWeights away.`, 'column', others);
    return { ...method, variable };
  }
  const { kind, variable, window, sidebands } = method;
  if (window && sidebands) return { kind, variable, window, sidebands };
  const marked = await markedOut(events, variable, names, window);
  return { kind, ...marked, sidebands: sidebands ?? marked.sidebands };
}

function lackingClasses({ samples }: Analysis, names: string[]): DataClasses {
  const roles = samples.filter(({ name }) => !names.includes(name)).map(({ role }) => role);
  if (roles.includes('signal') || roles.includes('labelled')) return 'background';
  return roles.includes('background') ? 'signal' : 'both';
}

function defaultSamples(analysis: Analysis): string[] {
  const { samples } = analysis;
  const found = [
    dataSamples(analysis),
    samples.filter(({ role }) => role === 'data'),
    samples.length === 1 ? samples : [],
  ].find(({ length }) => length > 0);
  if (!found)
    throw new InputError('No sample holds data to take classes from. Give one the role Data, or use --data.');
  return found.map(({ name }) => name);
}

/** Takes classes from the data, or with no method stops doing so. The mass becomes a spectator. */
export async function setFromData(draft: Draft, { method, ...order }: FromDataOrder): Promise<void> {
  const before = draft.analysis;
  draft.edit(withoutFromData(before));
  if (method) {
    const names = order.samples ?? defaultSamples(before);
    const columns = columnsOfMethod(method);
    for (const column of columns) {
      draft.events.sql().feature(draft.events.column(column).name);
      const lacking = draft.events
        .column(column)
        .absentFrom.filter((name) => method.kind === 'sidebands' || names.includes(name));
      if (lacking.length > 0) throw new InputError(`"${column}" is not in every file of ${listed(lacking)}.`);
    }
    draft.editSamples(({ name }) => names.includes(name) && { role: 'data' });
    if (method.kind === 'sweight') draft.edit(setRole(draft.analysis, [method.column], 'ignored'));
    const full = await completed(draft, method, names);
    const classes = order.classes ?? dataClassesOf(before) ?? lackingClasses(before, names);
    const changesSamples = order.samples ?? order.classes ?? !dataClassesOf(before);
    draft.edit(
      changesSamples
        ? withFromData(draft.analysis, full, names, classes)
        : { fromData: full, samples: before.samples },
    );
    if (full.variable !== null) draft.edit(setRole(draft.analysis, [full.variable], 'spectator'));
    if (full.kind === 'sweight') draft.edit(setRole(draft.analysis, [full.column], 'ignored'));
    for (const column of columnsOfMethod(full)) draft.reserved.add(column);
  }
  draft.edit({ evaluation: withSamplesChanged(before, draft.analysis.samples, []) });
}
