import type { z } from 'zod';

export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  /** Carries a type only. */
  output?: Output;
}

/** Curried, so that the output is named and the input is inferred. */
export function call<Output>(): <Input extends z.ZodType>(input: Input) => Call<Input, Output> {
  return (input) => ({ input });
}

export type CallsOf<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: (input: z.output<Calls[Name]['input']>) => Promise<Required<Calls[Name]>['output']>;
};
