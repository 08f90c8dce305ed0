import { type Check, leaveOut } from '../check.ts';

export const sculpted: Check = async (subject) => {
  const { model, cut, analysis } = subject;
  if (analysis.spectators.length === 0) return [];
  const spectators = await subject.study('sculpting', { model, cut });
  return spectators
    .filter((spectator) => spectator.sculpted)
    .map(({ spectator, distance, p, responsible }) => {
      const names = responsible.map(({ name }) => name);
      const message =
        `A cut at ${cut} changes the background's shape in ${spectator} (Kolmogorov-Smirnov distance ` +
        `${distance.toFixed(2)}, p = ${p.toPrecision(2)}), which can fake or hide a peak. ` +
        (names.length > 0
          ? `It reaches the model through ${names.join(', ')}.`
          : 'No one feature is responsible.');
      return {
        kind: 'sculpting',
        columns: [spectator, ...names],
        message,
        handled: false,
        fixes: leaveOut(subject, names),
      };
    });
};
