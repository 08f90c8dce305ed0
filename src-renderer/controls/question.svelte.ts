interface Question {
  title: string;
  message: string;
  /** The last is the one that is suggested. */
  choices: readonly string[];
  answer(choice: string | null): void;
}

export const asked = $state<{ question: Question | null }>({ question: null });

/** Null if the user cancels. */
export function askUser<const Choice extends string>(
  title: string,
  message: string,
  choices: readonly Choice[],
): Promise<Choice | null> {
  asked.question?.answer(null);
  return new Promise((resolve) => {
    function answer(choice: string | null): void {
      asked.question = null;
      resolve(choice as Choice | null);
    }
    asked.question = { title, message, choices, answer };
  });
}
