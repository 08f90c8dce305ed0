import { FACTOR } from '../../contract/reweighting.ts';
import { InputError } from '../../contract/errors.ts';
import type { Exported, FormatOffer } from '../../contract/exports.ts';
import type { Model } from '../../contract/model/file.ts';
import { capOf } from '../../contract/target.ts';
import { marginOf } from '../../statistics/scores.ts';
import { listed } from '../../contract/wording.ts';
import { outputs } from '../../models/score.ts';
import { finiteFloat } from '../../numerics/float32.ts';
import { answerNames, answersOf, linkOf, predictsValue } from './answers.ts';
import { modelCard } from './card.ts';
import { differenceText, EXPORT_TOLERANCE, largestDifference } from './check.ts';
import { columnsExport } from './columns/index.ts';
import { cpp } from './cpp.ts';
import { cuts } from './cuts.ts';
import type { Format, Written } from './format.ts';
import { outputSentence, quoted, sentinelsJson, summaryOf, withParameterPassed } from './inputs.ts';
import { onnx } from './onnx/index.ts';
import { python } from './python.ts';
import type { Scale } from './target.ts';
import { tmva } from './tmva.ts';
import { testVectors, vectorsCsv } from './vectors.ts';
import { xgboost } from './xgboost.ts';

/** In the order that the window lists them. */
const formats: Format[] = [onnx, cpp, python, xgboost, tmva, cuts];

export function formatOffers(model: Model): FormatOffer[] {
  const obstacles = formats.map((format) => format.obstacle?.(model) ?? null);
  const able = listed(formats.filter((_, at) => obstacles[at] === null).map(({ name }) => name));
  return formats.map(({ name, title, extension, consumers, offersRaw = false }, at) => ({
    ...{ name, title, extension, consumers, offersRaw: offersRaw && !predictsValue(model) },
    refusal: obstacles[at] && `${title} cannot hold this model: ${obstacles[at]}. The formats ${able} can.`,
  }));
}

function usableFormat(model: Model, name: string, raw: boolean): Format {
  const offers = formatOffers(model);
  const at = offers.findIndex((offer) => offer.name === name.toLowerCase());
  if (at < 0)
    throw new InputError(
      `There is no format "${name}". The formats are ${listed(offers.map((it) => it.name))}.`,
    );
  const { refusal, offersRaw, title } = offers[at];
  if (refusal) throw new InputError(refusal);
  if (raw && predictsValue(model))
    throw new InputError('That model predicts a value, so it has no raw margin.');
  if (raw && !offersRaw) throw new InputError(`${title} has no option for the raw margin.`);
  return formats[at];
}

function scaleOf(format: Format, model: Model, raw: boolean): Scale {
  const { target, cut } = model;
  const of = (found: Float64Array[]): Float64Array[] => (raw ? found : answersOf(model, found));
  if (capOf(target))
    return {
      meaning: `the factor for an event's weight, at most ${capOf(target)}`,
      column: FACTOR,
      of,
      cut: null,
    };
  if (target?.kind === 'values') {
    const { expression, quantiles } = target;
    const what = quantiles
      ? `the quantiles ${listed(quantiles.map(String), quantiles.length)}`
      : 'the predicted value';
    return { meaning: `${what} of ${quoted(expression)}`, of, cut: null };
  }
  if (target && linkOf(model) === 'softmax') {
    const classes = target.names.map(quoted).join(', ');
    return {
      meaning: `the ${raw ? 'logit' : 'probability'} of each class, in the order ${classes}`,
      of,
      cut,
    };
  }
  if (raw) return { meaning: 'the log-odds of signal', of, cut: finiteFloat(marginOf(cut)) };
  return format.scale?.(model) ?? { meaning: 'the signal score, from 0 to 1', of, cut };
}

/** Refuses an export that would give other scores than the model does. */
function selfCheck(model: Model, { reread }: Written, difference: number | null, vectors: number): string {
  if (!reread || difference === null)
    return `Separatrix cannot run this format itself, so it was not read back. Check it on its ${vectors} test vectors.`;
  const found = `Read back by ${reread.by}, ${differenceText(model, difference, vectors)}`;
  if (difference <= EXPORT_TOLERANCE) return `${found}.`;
  throw new InputError(
    `${found}, over the limit of ${EXPORT_TOLERANCE.toExponential()}, so nothing was written. Use another format.`,
  );
}

export interface Export extends Omit<Exported, 'files'> {
  /** By what each one's name adds to the model's. The model itself is first. */
  files: { ending: string; content: string | Uint8Array }[];
}

/** The model in a format, read back where that can be done, with all that goes beside it. */
export async function exportOf(given: Model, name: string, file: string, raw = false): Promise<Export> {
  const model = withParameterPassed(given);
  const format = usableFormat(model, name, raw);
  const points = model.points?.flatMap((point) => {
    const { cut } = scaleOf(format, { ...model, cut: point.cut }, raw);
    return cut === null ? [] : { ...point, cut };
  });
  const scale = { ...scaleOf(format, model, raw), points };
  const target = {
    file,
    scale,
    raw,
    summary: summaryOf(model, scale),
    sentinels: sentinelsJson(model),
    names: answerNames(model),
  };
  const columns = await columnsExport(model, format, target);
  const written = format.write(model, target, columns.computation);
  const { content, companions = [], reread } = written;
  const notes = [...columns.notes, ...(written.notes ?? [])];
  const snippets = [
    ...columns.snippets,
    ...written.snippets.map((it) =>
      columns.snippets.length > 0 ? { ...it, title: `${it.title}, given the features` } : it,
    ),
  ];

  const vectors = testVectors(model);
  const own = outputs(model.classifier, vectors);
  const theirs = await reread?.answers(vectors);
  const difference = theirs ? largestDifference(model, theirs, answersOf(model, own)) : null;
  const check = [selfCheck(model, written, difference, vectors.rowCount), ...columns.checks].join(' ');
  const isScore = linkOf(model) === 'sigmoid';

  const files = [
    { ending: '', content },
    ...companions,
    ...columns.files,
    { ending: '.vectors.csv', content: vectorsCsv(model, vectors, scale.of(own)) },
    { ending: '.card.txt', content: modelCard(model, target, { check, notes }) },
    ...snippets.map(({ ending, code }) => ({ ending, content: code })),
  ];
  return {
    files,
    vectors: vectors.rowCount,
    difference: difference === null ? null : Math.max(difference, columns.difference ?? 0),
    check,
    cut: isScore ? scale.cut : null,
    cutFor: model.cutFor,
    points,
    notes: isScore ? notes : [outputSentence(model, scale), ...notes],
    snippets,
  };
}
