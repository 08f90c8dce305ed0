import { z } from 'zod';

export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  /** Carries a type only. */
  output?: { value: Output };
}

/** Curried, so that the output is named and the input is inferred. By default it answers nothing. */
export function call<Output = void>(): <Input extends z.ZodType>(input: Input) => Call<Input, Output> {
  return (input) => ({ input });
}

export type CallsOf<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
  ) => Promise<NonNullable<Calls[Name]['output']>['value']>;
};

export const nothing = z.object({});
export const path = z.string().min(1);
export const byId = z.object({ id: z.string() });
/** A model of this session, or one in a file. */
export const byModel = z.object({ model: z.union([z.object({ run: z.string() }), z.object({ path })]) });
