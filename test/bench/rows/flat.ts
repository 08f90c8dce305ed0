import { margins } from '../../../src-main/models/score.ts';
import { fitter, FIXED, sizeText } from '../boosting.ts';
import { type Row, timed } from '../row.ts';
import { aucOn, tables } from '../table.ts';

const MAX_FITS = 2;

const cases = [
  { name: 'small', shape: { events: 30_000, features: 5 }, settings: {} },
  { name: 'large', shape: { events: 300_000, features: 28 }, settings: {} },
  { name: 'fixed', shape: { events: 300_000, features: 28 }, settings: FIXED },
];

export const rows: Row[] = cases.map(({ name, shape, settings }) => ({
  name: `flat-${name}`,
  title: `A flat BDT against our plain one, ${settings === FIXED ? '100 trees' : 'with the defaults'}: ${sizeText(shape)}`,
  ours() {
    const { train, test } = tables(shape);
    const frame = train.frame();
    const measured = (count: number) => {
      const variables = frame.columns.slice(0, count).map((column) => column.name);
      const flat = count > 0 ? ({ variables, classes: 'background', strength: 1 } as const) : null;
      const { seconds, result } = timed(fitter(frame, settings, 0, frame.rowCount, flat));
      return { seconds, auc: aucOn(test.frame(), margins(result, test.frame())) };
    };
    const [plain, ...flats] = [0, 1, 2].map(measured);
    return [
      { part: 'plain', ...plain },
      ...flats.map((own, at) => ({
        part: ['one variable', 'two variables'][at],
        ...own,
        limit: MAX_FITS * plain.seconds,
        note: `${(own.seconds / plain.seconds).toFixed(2)} times the plain fit`,
      })),
    ];
  },
}));
