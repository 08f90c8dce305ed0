import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const folder = process.env.SEPARATRIX_TEST_DATA ?? resolve(import.meta.dirname, '../../../shared/data');

/** The public data sets are not part of the project. Tests that read them are skipped without them. */
export const hasRealData = existsSync(folder);
if (!hasRealData) console.warn(`Skipping the tests on real data: ${folder} is absent.`);

export const realFile = (name) => join(folder, name);
