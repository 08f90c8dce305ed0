import { existsSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { type FileScores, fileScoresSchema } from '../../contract/apply.ts';
import { InputError } from '../../contract/errors.ts';
import { fingerprintOf } from '../../io/files/find.ts';

const JOURNAL_NAME = '.separatrix-scores.jsonl';

const entrySchema = z.object({
  /** From the journal's folder. */
  output: z.string(),
  input: z.string(),
  /** A hash of all that the output was made from. */
  key: z.string(),
  bytes: z.number(),
  modified: z.number(),
  scores: fileScoresSchema,
});
type Entry = z.infer<typeof entrySchema>;

/** A line that a crash cut short costs only its file, which is then scored again. */
function parseLine(line: string): Entry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** What each file in a folder of scores was made from. It is only added to, and an output's last line counts. */
export class Journal {
  readonly inputs: Set<string>;

  private constructor(
    private readonly folder: string,
    private readonly entries: Map<string, Entry>,
  ) {
    this.inputs = new Set([...entries.values()].map(({ input }) => input));
  }

  static async open(folder: string): Promise<Journal> {
    const text = await readFile(join(folder, JOURNAL_NAME), 'utf8').catch(() => '');
    const entries = text.split('\n').filter(Boolean).flatMap(parseLine);
    return new Journal(folder, new Map(entries.map((entry) => [join(folder, entry.output), entry])));
  }

  entry(output: string): Entry | undefined {
    return this.entries.get(output);
  }

  /** Two samples that are scored in turn into one folder often have files of the same name. */
  refuseAnothers(input: string, output: string): void {
    const former = this.entry(output)?.input ?? input;
    if (former !== input && existsSync(former) && existsSync(output)) {
      throw new InputError(
        `Cannot write ${output}: it holds the scores of ${former}. Give all the files at once, or choose another folder.`,
      );
    }
  }

  /** What an output holds, if it was made under this key and has not been touched since. */
  async upToDate(output: string, key: string): Promise<FileScores | null> {
    const entry = this.entry(output);
    if (entry?.key !== key) return null;
    const now = await fingerprintOf(output).catch(() => null);
    return now?.bytes === entry.bytes && now.modified === entry.modified ? entry.scores : null;
  }

  /** It comes before the finished `partial` takes the output's name, so that no output of ours is unknown. */
  async record(
    output: string,
    partial: string,
    made: Pick<Entry, 'input' | 'key' | 'scores'>,
  ): Promise<void> {
    const entry: Entry = {
      output: relative(this.folder, output),
      ...made,
      ...(await fingerprintOf(partial)),
    };
    await appendFile(join(this.folder, JOURNAL_NAME), `\n${JSON.stringify(entry)}`);
  }
}
