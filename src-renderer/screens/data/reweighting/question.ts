import type { Reweighting } from '../../../../src-main/contract/reweighting.ts';
import { ABSORBS_SIGNAL, mayAbsorbSignal } from '../../../../src-main/contract/runs/reweight.ts';
import { askUser } from '../../../controls/question.svelte.ts';
import { session } from '../../../session/session.svelte.ts';

const [ADD, CHOOSE] = ['No, add the factor', 'Choose a control region…'];

/** Asks before a factor that may absorb a signal enters the weight. Null is a cancel. */
export async function askAboutSignal(reweighting: Reweighting): Promise<'add' | 'choose' | null> {
  if (!mayAbsorbSignal(session.analysis, reweighting)) return 'add';
  const where = reweighting.region === null ? 'from all the data' : `where ${reweighting.region}`;
  const message = `${ABSORBS_SIGNAL} It is learned ${where}.`;
  const answer = await askUser('Could these data hold your signal?', message, [ADD, CHOOSE]);
  return answer === null ? null : answer === ADD ? 'add' : 'choose';
}
