import { efficiencyText } from '../../contract/runs/studies.ts';
import { type Check, leaveOut, type Obstacle } from '../check.ts';

export const sculpted: Check = async (subject) => {
  const { model, cut, analysis } = subject;
  if (analysis.spectators.length === 0) return [{ reason: 'no column, such as a mass, is a spectator' }];
  const spectators = await subject.study('sculpting', { model, cut });
  const obstacles = analysis.spectators.flatMap((name): Obstacle[] => {
    const own = spectators.find(({ spectator }) => spectator === name);
    const reason = own ? own.untested : `the model is older than the column ${name}. Train it again`;
    return reason === null ? [] : [{ reason }];
  });
  const findings = spectators
    .filter((spectator) => spectator.sculpted)
    .map(({ spectator, efficiency, p, responsible }) => {
      const names = responsible.map(({ name }) => name);
      const message =
        `A cut at ${cut} changes the background's shape in ${spectator} ` +
        `(${efficiencyText(efficiency)}p = ${p.toPrecision(2)}), which can fake or hide a peak. ` +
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
  return [...findings, ...obstacles];
};
