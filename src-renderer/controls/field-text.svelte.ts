/** A field's text, which follows its value except while it is being typed. */
export class FieldText {
  #typing = $state<string | null>(null);
  #kept: string;
  readonly #value: string;

  constructor(value: () => string) {
    // Only a new value may replace refused text, and not any change to the object that it is read from.
    this.#value = $derived(value());
    this.#kept = $derived(this.#value);
  }

  get text(): string {
    return this.#typing ?? this.#kept;
  }

  set text(typed: string) {
    if (typed === this.#value) this.settle(typed);
    else this.#typing = typed;
  }

  /** Ends the typing. What it returns stays on show until there is a new value. */
  settle(text = this.text): string {
    [this.#kept, this.#typing] = [text, null];
    return text;
  }

  /** It is safe after a commit that has removed the field, whose value can then no longer be read. */
  showValue(): void {
    this.settle(this.#value);
  }
}
