import { kernels } from './addon.ts';

/** Ends this process as soon as its standard input closes, whatever it is doing. */
export const { exitWhenInputEnds } = kernels<{ exitWhenInputEnds(): void }>();
