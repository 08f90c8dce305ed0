import { InputError } from '../../contract/errors.ts';
import type { Model } from '../../contract/model/file.ts';
import { listed } from '../../contract/wording.ts';
import { twoSided } from '../../frames/classes.ts';
import type { Frame } from '../../frames/frame.ts';

/** Today's events as a model from a file knows them: with its classes in its order, and with its own discriminant. */
export function framedFor({ target: own, classifier: { discriminant } }: Model, frame: Frame): Frame {
  const { target } = frame;
  if (own?.kind === 'values' && target.kind === 'values') return frame;
  if (own?.kind === 'values')
    throw new InputError(
      `That model predicts ${own.expression}. Choose a target to measure it against (--target).`,
    );
  if (target.kind === 'values')
    throw new InputError('That model is a classifier, and cannot predict the target.');
  if (!own || !discriminant) {
    const sided = twoSided(frame);
    return { ...sided, target: { kind: 'classes', count: 2, names: own?.names } };
  }
  const { names } = own;
  const places = (target.names ?? []).map((name) => names.indexOf(name));
  if (!target.sides || places.length !== names.length || places.includes(-1)) {
    throw new InputError(
      `That model's classes are ${listed(names, names.length)}, but those of the events are ` +
        `${listed(target.names ?? ['signal', 'background'], names.length)}. Give the events the same classes.`,
    );
  }
  // A class without weight in the discriminant has no side in the file, and keeps today's.
  const today = target.sides.isSignal;
  const isSignal = names.map((_, label) =>
    discriminant.signal[label] + discriminant.background[label] > 0
      ? discriminant.signal[label] > 0
      : today[places.indexOf(label)],
  );
  const labels = frame.labels.map((label) => places[label]);
  return { ...frame, labels, target: { ...target, names, sides: { isSignal, discriminant } } };
}
