// Older files are brought up to date as they are read, so that nothing else knows of their layouts.
import { InputError } from '../../contract/errors.ts';
import type { Migration, Stored } from './migration.ts';
import { toVersion2 } from './version-2.ts';

/** The first takes version 1 to version 2. */
const migrations: Migration[] = [toVersion2];

/** Takes a document, called `name`, through every migration after its `version`. A result needs its kind of `run`. */
export function migrate(
  kind: keyof Migration,
  document: Stored,
  version: number,
  name: string,
  run = '',
): Stored {
  try {
    return migrations.slice(version - 1).reduce((older, migration) => migration[kind](older, run), document);
  } catch (error) {
    // A migration takes the old layout on trust, so any failure means that the file does not have it.
    const cause = error instanceof InputError ? error.message : `it lacks parts that version ${version} had.`;
    throw new InputError(`${name} is damaged: ${cause}`);
  }
}
