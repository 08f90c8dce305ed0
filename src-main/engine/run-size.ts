// What a run needs of the computer. The figures are measured peaks, which docs/limits.md repeats.
import type { RunName } from '../contract/runs/index.ts';
import type { LearnerChoice } from '../contract/runs/train.ts';
import { memoryBytes, requireMemory } from '../frames/room.ts';
import { kinds, type RunRecord } from './run-record.ts';

/** Before it has any events. */
const CHILD_BYTES = 100e6;
const BYTES_AN_EVENT = 100;
/** For each value of each event: held as bins, or as floats before and after their preprocessing. */
const BYTES_A_VALUE = { binned: 2, floats: 8 };

const KINDS_ON_FLOATS: RunName[] = ['correlate', 'components', 'redundancy'];

async function holdsFloats({ kind, request }: RunRecord): Promise<boolean> {
  const input = request.input as Partial<LearnerChoice> & { choice?: LearnerChoice };
  const { learner: name, settings: given = {} } = input.choice ?? input;
  if (name === undefined) return KINDS_ON_FLOATS.includes(kind);
  const { resolveChoice } = await import('../learners/fit.ts');
  const { learner, settings } = resolveChoice({ learner: name, settings: given });
  const takesSubsample = Number.isFinite(learner.mostEvents?.(settings as never));
  return !takesSubsample && [settings.impute, settings.scaling, settings.rotation].some((step) => step !== 'none');
}

/** Refuses a run on this many events if memory would run out. */
export async function requireRoomFor(run: RunRecord, events: number): Promise<void> {
  const features = run.request.columns.length;
  const needed = (bytesAValue: number): number =>
    process.memoryUsage.rss() + CHILD_BYTES + events * (BYTES_AN_EVENT + features * bytesAValue);
  // Nearly always, which spares loading the learners.
  if (needed(BYTES_A_VALUE.floats) <= memoryBytes()) return;
  const onFloats = await holdsFloats(run);
  requireMemory(
    needed(onFloats ? BYTES_A_VALUE.floats : BYTES_A_VALUE.binned),
    `${kinds[run.kind].title} on ${events.toLocaleString('en')} events of ${features} features`,
    'Choose fewer features, or keep fewer events with a cut such as Entry$ % 10 == 0.',
  );
}
