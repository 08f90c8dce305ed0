// Version 1 named a learner and its settings where there is now a design.
import { combinationOf, type Design, designOf } from '../../contract/design.ts';
import { combinedDesign } from '../../contract/runs/train.ts';
import { withoutSearched } from '../../contract/runs/tune.ts';
import type { Stored } from './migration.ts';

/** The keys are in the order that today's requests have, as a run is fresh only while its request hashes alike. */
function inputOf({ kind, request: { input } }: Stored, used: Stored[]): Stored {
  if (kind === 'combine') return { ...input, design: combinedDesign(input.method, used) };
  if (kind === 'retrain') return { ...input, design: used[0].input.design };
  const { learner, settings, ...others } = input;
  if (learner) return { design: designOf({ learner, settings }), ...others };
  const { choice, model, ...rest } = input;
  if (kind === 'tune') return { ...rest, design: designOf(withoutSearched(choice, input.over)) };
  return (choice ?? model) ? { ...rest, design: designOf(choice ?? model) } : input;
}

export function withDesigns(runs: Stored[]): Stored[] {
  const requests = new Map<string, Stored>();
  return runs.map((run) => {
    const used = run.used.map((id: string) => requests.get(id));
    const request = { ...run.request, input: inputOf(run, used) };
    requests.set(run.id, request);
    return { ...run, request };
  });
}

function combination(method: Stored, members: Stored[]): { design: Design; features: string[] } {
  const models = members.map((member) =>
    member.members ? combination(member.method, member.members) : { ...member, design: designOf(member) },
  );
  return {
    design: combinationOf(method, models),
    features: [...new Set<string>(models.flatMap(({ features }) => features))],
  };
}

export function withDesign(result: Stored): Stored {
  if (!result?.learner) return result;
  const members = result.members?.map(({ design }: Stored) => design);
  return { ...result, design: members ? combination(result.learner, members).design : designOf(result) };
}
