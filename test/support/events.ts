import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';
import { emptyAnalysis } from '../../src-main/contract/analysis.ts';
import { calls } from '../../src-main/contract/api.ts';
import { Engine } from '../../src-main/engine/engine.ts';
import { loadFrame } from '../../src-main/frames/files.ts';
import { wordsOf } from '../../src-main/engine/command-line.ts';
import { dataFlags } from '../../src-main/engine/flags/data.ts';
import { requestOf } from '../../src-main/engine/flags/request.ts';
import { withFlags } from '../../src-main/shell/cli/command.ts';
import { Command } from 'commander';
import { scratchFolder } from './scratch.ts';

/** The values that a table of flags reads from these words. */
export function parsed(flags, words) {
  let values;
  const command = withFlags(new Command().exitOverride(), flags, async (read) => void (values = read));
  command.parse(words.map(String), { from: 'user' });
  return values;
}

/** The words that state an analysis's events, and then its seed. */
export const dataArguments = (analysis) => wordsOf(dataFlags, analysis);

/** One engine for a test file, with an empty analysis at the start of each test. */
export function eventsBench() {
  const folder = scratchFolder();
  const engine = new Engine(2);
  const reset = () => engine.session.change(emptyAnalysis);
  beforeEach(reset);
  afterAll(() => engine.close());
  let files = 0;
  return {
    engine,
    folder,
    reset,
    analysis: () => engine.session.analysis,
    call: async (name, input = {}) => engine.api[name](calls[name].input.parse(input)),
    edit: (edit) => engine.api.edit({ edit }),

    /** Loads DATA flags as a command does, and gives the guesses. */
    async load(...words) {
      await reset();
      return (await engine.data.load(requestOf(parsed(dataFlags, words)))).guesses;
    },

    frame: async (part, columns = engine.session.analysis.features) =>
      loadFrame(await engine.data.frame(engine.session.analysis, part, { columns }, {})),

    /** Writes `count` rows, each an object of cells by column. */
    csv(count, rowOf, name = `table${files++}.csv`) {
      const rows = Array.from({ length: count }, (_, index) => rowOf(index));
      const path = join(folder, name);
      writeFileSync(
        path,
        `${[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(',')).join('\n')}\n`,
      );
      return path;
    },
  };
}
