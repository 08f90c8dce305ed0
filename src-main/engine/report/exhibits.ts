import { toFailure } from '../../contract/errors.ts';
import { parseInput } from '../../contract/parse.ts';
import type { OptionsOf, ResultOf, Run, RunName } from '../../contract/runs/index.ts';
import { kinds, type RunRecord } from '../run-record.ts';
import type { Runs } from '../runs.ts';

type Trim<K extends RunName> = (result: ResultOf<K>) => ResultOf<K>;

/** The runs that a report draws. Nothing else of the session gets into it. */
export class Exhibits {
  readonly runs: Run[] = [];
  readonly results: Record<string, unknown> = {};
  readonly #source: Runs;

  constructor(source: Runs) {
    this.#source = source;
  }

  /** A study that these events do not allow is kept as a failure, so that the report says why. */
  async include<K extends RunName>(
    record: Pick<RunRecord, 'id' | 'kind' | 'options' | 'result'>,
    trim: Trim<K> = (result) => result,
  ): Promise<ResultOf<K> | undefined> {
    const { id, kind, options } = record;
    try {
      const result = trim((await record.result) as ResultOf<K>);
      this.runs.push({ id, kind, options, state: 'done', failure: null, stale: false });
      return (this.results[id] = result);
    } catch (error) {
      const failure = toFailure(error);
      if (failure.cause !== 'input') throw error;
      this.runs.push({ id, kind, options, state: 'failed', failure, stale: false });
      return undefined;
    }
  }

  /** Runs it unless that has been done. The page finds it by these options, which an earlier order may have spelt otherwise. */
  order<K extends RunName>(kind: K, given: OptionsOf<K>, trim?: Trim<K>): Promise<ResultOf<K> | undefined> {
    const options = parseInput(kinds[kind].options, given) as Run['options'];
    return this.include({ ...this.#source.start(kind, options), options }, trim);
  }
}
