// Formulas on the trees of test/fixtures/root/write_draw.C, and our values of them.
import { quoteName } from '../../src-main/contract/expressions.ts';
import { ColumnStore, Queries } from '../../src-main/store/queries.ts';
import { asNumbers } from '../unit/expressions/table.ts';
import { rootFixture } from './root-samples.ts';
import { directDecoder } from './tables.ts';

export const drawFixture = (name) => rootFixture(`draw/${name}.root`);

export const storeIn = (folder) => new ColumnStore(folder, directDecoder, 1);

/** Gives a function from an expression to its value in each row. It goes through a formula, as a feature would. */
export async function evaluator(store, location, definitions = {}) {
  const [table] = await store.catalogue.open([location]);
  const all = { renames: [], sentinels: [], objects: null, samples: [{ name: 'all' }], ...definitions };
  return async (expression) => {
    const formulas = [{ name: 'the answer', expression }];
    const queries = new Queries(store, { ...all, formulas }, [{ number: 0, sample: 0, table }]);
    const [{ query }] = await queries.queries((sql) => [sql.expression(quoteName('the answer')).sql]);
    return (await queries.rows(query)).map(([value]) => asNumbers(value));
  };
}
