import type { Analysis, Guess, Sample } from '../../contract/analysis.ts';
import type { Edit } from '../../contract/data/edits.ts';
import { standingGuesses, stateOf } from '../../contract/guesses.ts';
import type { Events } from '../../selection/events.ts';
import { isNumber } from '../../store/schema.ts';

/** A draft is an analysis being filled in, with a sentence for each guess made on the way. */
export class Draft {
  readonly guesses: Omit<Guess, 'state'>[] = [];
  /** The user has given these columns their roles. No guess gives them another. */
  readonly reserved = new Set<string>();

  /** From a name that a flag may still call a sample by, to the one that it was given instead. */
  readonly otherNames = new Map<string, string>();

  constructor(public events: Events) {}

  get analysis(): Analysis {
    return this.events.analysis;
  }

  /** Gives the analysis with the new guesses, after those of the earlier ones that still hold. */
  get finished(): Analysis {
    const { analysis } = this;
    const made = this.guesses.map((guess) => ({ ...guess, state: stateOf(analysis, guess) }));
    const earlier = standingGuesses(analysis).filter(({ text }) =>
      made.every((guess) => guess.text !== text),
    );
    return { ...analysis, guesses: [...earlier, ...made] };
  }

  edit(edit: Edit): void {
    this.events = this.events.edited(edit);
  }

  editSamples(change: (sample: Sample) => Partial<Sample> | false): void {
    this.edit({ samples: this.analysis.samples.map((sample) => ({ ...sample, ...change(sample) })) });
  }

  /** Tells the user of a guess, for as long as the topic stays as this draft leaves it for those samples or columns. */
  say(text: string, topic: Guess['topic'], names: readonly string[] = []): void {
    this.guesses.push({ text, topic, names: [...names] });
  }

  /** Decodes every column of numbers in one pass over the files, where the guesses would make several. */
  async readNumbers(): Promise<void> {
    const numbers = [...this.events.schema.stored].filter(([, column]) => isNumber(column));
    await this.events.queries((sql) => numbers.map(([name]) => sql.column(name).sql));
  }

  /** Records that a guess has kept a column from the features, so that a finding can say so and undo it. */
  setAside(column: string, reason: string): void {
    const others = this.analysis.leftOut.filter((entry) => entry.column !== column);
    this.edit({ leftOut: [...others, { column, kind: 'leak', reason }] });
  }

  /** Lists the stored columns with one value an entry that every file of the sample has, and that are free for a role. */
  freeColumns(sample: string): string[] {
    return [...this.events.schema.columns.values()]
      .filter(
        ({ name, stored, list, absentFrom }) =>
          stored !== null && !list && !absentFrom.includes(sample) && !this.reserved.has(name),
      )
      .map(({ name }) => name);
  }
}
