import type { Explained } from '../../../contract/data/views.ts';
import { counted } from '../../../contract/wording.ts';
import type { Command } from '../command.ts';
import { fixed, paragraphs, table } from '../text.ts';
import { scoringOrder } from './apply.ts';

const LISTED_FEATURES = 20;

export const explain: Command<'explain'> = async (engine, flags) => {
  const { out, errors = false, walks, reference = [] } = flags;
  const { rows, scored, skipped, trees, files, explained } = await engine.api.applyModel({
    ...scoringOrder(flags),
    out,
    ids: null,
    explain: { errors, walks, reference },
  });
  const { method, features, notes } = explained as Explained;
  const columns = method === 'estimated' ? 3 : 2;
  return {
    json: { rows, scored, skipped, trees, files, method, features, notes },
    text: paragraphs(
      `Read ${rows} entries and explained ${counted(scored, 'margin')}. Wrote ${files.join(', ')}.`,
      table(
        ['Feature', 'Mean |value|', 'Mean error'].slice(0, columns),
        features
          .slice(0, LISTED_FEATURES)
          .map(({ name, size, error }) => [name, fixed(size), fixed(error)].slice(0, columns)),
      ),
      features.length > LISTED_FEATURES &&
        `These are the first ${LISTED_FEATURES} of ${features.length}. --json has them all.`,
      notes.join('\n'),
    ),
  };
};
