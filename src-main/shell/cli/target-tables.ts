// The figures of several classes, and of a regression.
import { sum } from 'd3-array';
import type { ClassPerformance, RegressionPerformance } from '../../contract/performance.ts';
import { type Discriminant, discriminantText } from '../../contract/target.ts';
import { estimateText, figureText } from '../../contract/wording.ts';
import { fixed, paragraphs, table } from './text.ts';

type Parts<Figures> = (Figures & { name: string })[];

export function regressionTable(parts: Parts<RegressionPerformance>): string {
  const row = (title: string, cell: (part: RegressionPerformance) => string): string[] => [
    title,
    ...parts.map(cell),
  ];
  return table(
    ['', ...parts.map(({ name }) => name)],
    [
      row('RMSE', ({ rmse }) => estimateText(rmse)),
      row('MAE', ({ mae }) => estimateText(mae)),
      row('Mean residual', ({ bias, rmse }) => estimateText(bias, rmse.value)),
      row("The target's own spread", ({ spread }) => figureText(spread)),
      ...parts[0].coverage.map(({ low, high }, at) =>
        row(`Coverage from ${low} to ${high}`, ({ coverage }) => estimateText(coverage[at])),
      ),
    ],
  );
}

/** The confusion matrix and the AUCs are of the last part. */
export function classTables(parts: Parts<ClassPerformance>, discriminant?: Discriminant): string {
  const { names, confusion, rocs } = parts[parts.length - 1];
  return paragraphs(
    table(
      ['', ...parts.map(({ name }) => name)],
      [['Log-loss', ...parts.map(({ logLoss }) => estimateText(logLoss))]],
    ),
    table(
      ['Share taken for', ...names, 'AUC against the rest'],
      confusion.map(({ weight }, label) => [
        names[label],
        ...weight.map((own) => fixed(own / sum(weight), 3)),
        fixed(rocs.find((roc) => roc.label === label && roc.against === null)?.auc.value),
      ]),
    ),
    discriminant && `The discriminant sets ${discriminantText(discriminant, names)}:`,
  );
}
