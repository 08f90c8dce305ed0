import { createRequire } from 'node:module';
import { InputError } from '../contract/errors.ts';

const instructionSets = ['baseline', 'avx2', 'avx512'];

/** The best instruction set that both the processor and SEPARATRIX_ISA allow. */
function chooseInstructionSet(best: string, cap = process.env.SEPARATRIX_ISA || best): string {
  if (!instructionSets.includes(cap)) {
    throw new InputError(`SEPARATRIX_ISA must be one of ${instructionSets.join(', ')}, not "${cap}".`);
  }
  return instructionSets[Math.min(instructionSets.indexOf(best), instructionSets.indexOf(cap))];
}

const load = createRequire(import.meta.url);

function addonPath(): string {
  try {
    return load.resolve('#addon');
  } catch {
    throw new InputError(
      'The compiled kernels are missing. Run "npm rebuild separatrix" with its install script allowed.',
    );
  }
}

const baseline = load(addonPath()) as { bestInstructionSet(): string };

export const instructionSet = chooseInstructionSet(baseline.bestInstructionSet());

const addon: unknown =
  instructionSet === 'baseline' ? baseline : load(addonPath().replace(/\.node$/, `-${instructionSet}.node`));

/** The addon, typed as the functions that the caller declares. */
export function kernels<Functions>(): Functions {
  return addon as Functions;
}
