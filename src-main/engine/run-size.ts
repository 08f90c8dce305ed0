// What a run needs of the computer. The figures are measured peaks, which docs/limits.md repeats.
import { learnersOf } from '../contract/design.ts';
import { QUICK_LEARNER } from '../contract/runs/features/selection.ts';
import type { RunName } from '../contract/runs/index.ts';
import { columnsRead, designIn } from '../contract/runs/kind.ts';
import { counted } from '../contract/wording.ts';
import { memoryBytes, requireDisk, requireMemory } from '../frames/room.ts';
import { kinds, type Ordered } from './run-record.ts';

/** Before it has any events. */
const CHILD_BYTES = 100e6;
const BYTES_AN_EVENT = 100;
/** For each value of each event: held as bins, or as floats before and after their preprocessing. */
const BYTES_A_VALUE = { binned: 2, floats: 8 };

const KINDS_ON_FLOATS: RunName[] = ['correlate', 'components', 'redundancy', 'importance', 'portfolio'];

async function holdsFloats({ kind, request }: Ordered): Promise<boolean> {
  if (KINDS_ON_FLOATS.includes(kind)) return true;
  const design = designIn(request);
  if (!design) return false;
  const { resolveChoice } = await import('../learners/fit.ts');
  return learnersOf(design).some((choice) => {
    if (choice.learner === QUICK_LEARNER) return false;
    const { impute, scaling, rotation } = resolveChoice(choice).settings;
    return [impute, scaling, rotation].some((step) => step !== 'none');
  });
}

/** Refuses a run on this many events if memory would run out, or the disk under `workspace`. */
export async function requireRoomFor(run: Ordered, events: number, workspace: string): Promise<void> {
  const features = columnsRead(run.request).length;
  const work = `${kinds[run.kind].title} on ${counted(events, 'event')} of ${counted(features, 'feature')}`;
  // For a model's scores, which are written last. Cached bins are skipped if they do not fit.
  await requireDisk(events * Float64Array.BYTES_PER_ELEMENT, work, workspace);
  const needed = (bytesAValue: number): number =>
    process.memoryUsage.rss() + CHILD_BYTES + events * (BYTES_AN_EVENT + features * bytesAValue);
  // Nearly always, which spares loading the learners.
  if (needed(BYTES_A_VALUE.floats) <= memoryBytes()) return;
  const onFloats = await holdsFloats(run);
  requireMemory(
    needed(onFloats ? BYTES_A_VALUE.floats : BYTES_A_VALUE.binned),
    work,
    'Choose fewer features, or keep fewer events with a cut such as Entry$ % 10 == 0.',
  );
}
