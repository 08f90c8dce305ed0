import { untrack } from 'svelte';
import type { Analysis } from '../../src-main/contract/analysis.ts';
import { type Failure, toFailure } from '../../src-main/contract/errors.ts';
import { call, type CallInput, type CallName, type CallOutput } from './client.ts';
import { session } from './session.svelte.ts';
import { UnseenFailure } from './unseen.ts';

const NOT_ABOUT_EVENTS: string[] = [
  'captions',
  'chosen',
  'evaluation',
  'featureSets',
  'figures',
  'learner',
  'networkPins',
  'selectorSettings',
  'settings',
] satisfies (keyof Analysis)[];

const eventsText = $derived(
  JSON.stringify(Object.entries(session.analysis).filter(([part]) => !NOT_ABOUT_EVENTS.includes(part))),
);

/** Changes whenever the events or their columns do. */
export const eventsKey = (): string => `${session.epoch} ${eventsText}`;

/** A call that follows the state that it reads. One request is under way at a time, and the newest wins. */
export class Query<Name extends CallName> {
  /** The last answer, which stays while the next is on its way. It is for `Refreshing`, and to keep a layout still. */
  latest = $state.raw<CallOutput<Name>>();
  loading = $state(false);

  #failure = $state.raw<Failure | null>(null);
  readonly #unseen = new UnseenFailure();
  readonly #name: Name;
  #wanted: { input: CallInput<Name> } | null = null;
  #asking = false;

  /**
   * Make it while a component starts. A null input asks nothing.
   * It asks again when the JSON of its input, or of `dependsOn`, changes.
   */
  constructor(name: Name, input: () => CallInput<Name> | null, dependsOn: () => unknown = eventsKey) {
    this.#name = name;
    const key = $derived(JSON.stringify([input(), dependsOn(), session.epoch]));
    $effect(() => {
      void key;
      untrack(() => this.#want(input()));
      return () => (this.#wanted = null);
    });
  }

  /** The answer to today's input and analysis. */
  get value(): CallOutput<Name> | undefined {
    return this.loading ? undefined : this.latest;
  }

  /** Whoever reads it must show it. If nobody does, it becomes a notice. */
  get failure(): Failure | null {
    this.#unseen.watch();
    return this.#failure;
  }

  get error(): string | null {
    return this.failure?.message ?? null;
  }

  /** Asks again, as after a failure. */
  retry(): void {
    this.#want(this.#wanted?.input ?? null);
  }

  #want(input: CallInput<Name> | null): void {
    this.#wanted = input && { input };
    this.loading = input !== null;
    this.#failure = null;
    if (input === null) this.latest = undefined;
    else if (!this.#asking) void this.#ask();
  }

  async #ask(): Promise<void> {
    this.#asking = true;
    while (this.#wanted && this.loading) {
      const asked = this.#wanted;
      const { answer, failure } = await call(this.#name, asked.input).then(
        (answer) => ({ answer, failure: null }),
        (error: unknown) => ({ answer: undefined, failure: toFailure(error) }),
      );
      if (asked !== this.#wanted) continue;
      [this.latest, this.#failure, this.loading] = [answer, failure, false];
      if (failure) void this.#unseen.report(failure);
      else this.#unseen.withdraw();
    }
    this.#asking = false;
  }
}

/** Makes something with effects, such as a `Query`, that every screen shares and that lasts as long as the window. */
export function lasting<T>(make: () => T): T {
  let made: T | undefined;
  $effect.root(() => {
    made = make();
  });
  return made as T;
}

/** A list of what the engine offers. No edit changes it, so it is asked for once in each session. */
export const offered = <Name extends 'learners' | 'metrics' | 'selectors'>(name: Name): Query<Name> =>
  lasting(
    () =>
      new Query(
        name,
        () => ({}) as CallInput<Name>,
        () => null,
      ),
  );
