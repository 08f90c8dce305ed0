// A cross-section is divided by the sum of the generator's weights over all that it generated, before any skim.
import { basename } from 'node:path';
import { sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import { listed } from '../contract/wording.ts';
import { parseExpression } from '../expressions/parse.ts';
import { type Expression, partsOf } from '../expressions/syntax.ts';
import { compact } from './names.ts';
import { columnsBehind } from '../expressions/recipe.ts';
import type { StoredTable } from '../io/parquet/parts.ts';
import { totalOf } from '../store/catalogue.ts';
import type { Events } from './events.ts';

/** These are NanoAOD's, AnalysisTop's, TopCPToolkit's and xAODAnaHelpers', and then a total that is named for what it is. */
const SUMS =
  /^(Runs:genEventSumw_?|sumWeights:totalEventsWeighted|CutBookkeeper_\w+_NOSYS:2|MetaData_EventCount:3)$/;
const COUNTS =
  /^(Runs:genEventCount_?|sumWeights:totalEvents|CutBookkeeper_\w+_NOSYS:1|MetaData_EventCount:1)$/;
/** These match names without case or punctuation. */
const SUM_NAME = /^h?(total|initial|genevent|gen)?sum(of)?(gen|event|evt|mc)*(w|wgts?|weights?)$/;
const GENERATOR_WEIGHT =
  /^((gen|generator|mc)(event|evt)?(weights?|wgt)|(event|evt)?weight(gen|mc))(nosys|nominal)?$/;
const PLAIN_WEIGHT = /^(event|evt|ev)?(w|wt|wgt|weights?)$/;
const PRODUCT_WEIGHT = /^((total|final)weight|weighttotal)$/;

interface Factor {
  text: string;
  /** This is the column that the factor is, if it is no more than that. */
  column: string | null;
}

/** Reads a weight as a product, with its formulas written out and its constants left out. */
export function factorsOf(events: Events, text: string, part: Expression = parseExpression(text)): Factor[] {
  const own = text.slice(part.start, part.end);
  const behind = (operand: Expression): number =>
    partsOf(operand).filter(
      (own) => own.kind === 'column' && !events.schema.columns.get(own.name)?.isConstant,
    ).length;
  if (behind(part) === 0) return [];
  const [first, second] = part.operands;
  if (part.kind === 'binary' && part.operator === '*')
    return part.operands.flatMap((operand) => factorsOf(events, text, operand));
  if (part.kind === 'binary' && part.operator === '/' && behind(second) === 0)
    return factorsOf(events, text, first);
  if (
    part.kind === 'element' &&
    first.kind === 'column' &&
    second.kind === 'literal' &&
    Number(second.value) === 0
  )
    return [{ text: `${quoteName(first.name)}[0]`, column: first.name }];
  if (part.kind !== 'column') return [{ text: own, column: null }];
  const formula = events.analysis.formulas.find(({ name }) => name === part.name);
  return formula
    ? factorsOf(events, formula.expression)
    : [{ text: quoteName(part.name), column: part.name }];
}

const tablesOf = ({ sources }: Events, sample: number): StoredTable[] =>
  sources.filter((source) => source.sample === sample).map(({ table }) => table);

/** Finds the name of the file's total that is the generated sum, or for unweighted events their number. */
function usualTotal({ info: { totals = [] } }: StoredTable, isWeighted: boolean): string | undefined {
  const names = totals.filter(({ value }) => value !== null).map(({ name }) => name);
  const known = names.filter((name) => (isWeighted ? SUMS : COUNTS).test(basename(name)));
  const plain = names.filter((name) => {
    const [holder, part] = name.split(':');
    const isOneBin = part === '1' && !names.includes(`${holder}:2`);
    return isWeighted && SUM_NAME.test(compact(isOneBin ? basename(holder) : part));
  });
  const found = known.length > 0 ? known : plain;
  return found.length === 1 ? found[0] : undefined;
}

/** Lists whatever in a file suggests that it knows of more events than it holds. */
function tracesOfTotals({ store }: Events, { location: { path }, info }: StoredTable): string[] {
  const columns = store.catalogue.tablesAt({ path, tree: null }).flatMap((table) => table.info.columns);
  const totals = (info.totals ?? []).map(({ name }) => name);
  return totals.length > 0
    ? totals
    : columns.map(({ name }) => name).filter((name) => SUM_NAME.test(compact(name)));
}

/** The sum is either a total of each of the sample's files, or an expression to sum over its entries. */
export type GeneratedSum = { totals: string[] } | { expression: string };

/** Finds the sum of a sample that gives none. Where the files and the weight do not tell, it asks for one. */
export function findGeneratedSum(events: Events, sample: number, weight: string | null): GeneratedSum {
  const { analysis, sources } = events;
  const tables = tablesOf(events, sample);
  const ask = (cause: string): never => {
    const { name } = analysis.samples[sample];
    throw new InputError(
      `The generated sum of weights of "${name}" cannot be told, as ${cause}. Give it as a number, as TREE:BRANCH or ` +
        `HISTOGRAM:BIN, or as the generator's weight to sum over the entries: in the sample's settings or row, or with --scale ${name}=XS,LUMI,SUM.`,
    );
  };

  const factors = weight === null ? [] : factorsOf(events, weight);
  const named = (pattern: RegExp): Factor[] =>
    factors.filter(({ column }) => pattern.test(compact(column ?? '')));
  const isGenerator = (name: string): boolean => GENERATOR_WEIGHT.test(compact(name));
  const mentions = factors.filter(({ text }) => [...columnsBehind(analysis, [text])].some(isGenerator));
  const generator = mentions.length === 1 ? named(GENERATOR_WEIGHT).at(0) : undefined;
  const unclear = `no factor of ${weight} is plainly the generator's weight`;

  const totals = tables.map((table) => usualTotal(table, factors.length > 0));
  if (totals.every((name) => name !== undefined)) {
    const holdsGenerator =
      generator ?? (mentions.length === 0 && [...named(PLAIN_WEIGHT), ...named(PRODUCT_WEIGHT)].length === 1);
    if (factors.length > 0 && !holdsGenerator) ask(`${unclear}, which ${totals[0]} sums`);
    const paths = new Set(tables.map(({ location }) => location.path));
    const isRival = ({ table }: Events['sources'][number]): boolean =>
      paths.has(table.location.path) && !tables.includes(table);
    if (sources.some(isRival)) ask(`${totals[0]} may count the events of another sample of the same file`);
    if (tables.some(({ info }) => info.weight !== undefined))
      ask(`${totals[0]} may not hold the tree's own weight`);
    return { totals };
  }
  if (totals.some((name) => name !== undefined))
    ask(
      `${tables[totals.indexOf(undefined)].location.path} lacks the record of it that the other files have`,
    );
  const traces = [...new Set(tables.flatMap((table) => tracesOfTotals(events, table)))];
  if (traces.length > 0) ask(`the files have ${listed(traces)}`);

  if (factors.length === 0) return { expression: '1' };
  if (generator) return { expression: generator.text };
  const hasGenerator = tables.some(({ info }) => info.columns.some(({ name }) => isGenerator(name)));
  const isOnlyWeight = factors.length === 1 && named(PLAIN_WEIGHT).length === 1 && !hasGenerator;
  return isOnlyWeight
    ? { expression: factors[0].text }
    : ask(`the files have no record of it, and ${unclear}`);
}

/** Sums over the sample's files, of which one may give it several trees. */
export function sumOfTotals(events: Events, sample: number, names: string[]): number {
  const byFile = tablesOf(events, sample).map((table, index) => {
    const { path } = table.location;
    const { value = null, instead } = totalOf(table, names[index]) ?? {};
    if (value !== null) return [path, value] as const;
    throw new InputError(
      `${path} has no total ${names[index]} that can be read. ${instead ?? 'Give the sum as a number'}.`,
    );
  });
  return sum(new Map(byFile).values());
}
