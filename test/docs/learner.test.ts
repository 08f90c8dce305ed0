// The learner that the manual writes out really is one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withCommonSettings } from '../../src-main/learners/common-settings.ts';
import { learners } from '../../src-main/learners/index.ts';
import { aucOf, fit, gaussians } from '../support/toy-frames.ts';
import { project, tokensOf } from './pages.ts';

test('the example learner trains', async () => {
  const [{ text }] = tokensOf('docs/development/extending.md', 'code');
  const folder = join(project, '.cache/manual');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'centroid.ts'), text.replaceAll("from '.", "from '../../src-main/learners/."));
  const { centroid } = await import(join(folder, 'centroid.ts'));
  learners.push(withCommonSettings(centroid));
  expect(aucOf(fit('centroid', gaussians(1200, 'train')), gaussians(3000, 'fresh'))).toBeGreaterThan(0.83);
});
