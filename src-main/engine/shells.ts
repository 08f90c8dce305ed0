// The only place that knows how a shell reads words.
import { InputError } from '../contract/errors.ts';

/** As a command's first argument, it stands for the JSON list of arguments that is on the standard input. */
export const PIPED_WORDS = '-';
/** cmd takes 8,191 characters, of which the launcher needs some for its own paths. */
const LONGEST_BATCH_LINE = 7500;

/** Also right for zsh, for tcsh, which expands `!` within quotes, and for fish, which reads `\` there. */
function posixWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  return `'${word.replaceAll(/'|\\(?![a-z])|!(?![= ])/gi, "'\\$&'")}'`;
}

/** A backslash before the closing quote is doubled, or it would escape it. */
const cmdWord = (word: string): string =>
  /^[\w+:./\\-]+$/.test(word) ? word : `"${word.replace(/\\+$/, '$&$&')}"`;

/** PowerShell gives a batch file each word as it is, and adds double quotes only where it sees a space. */
function powerShellWord(word: string): string {
  if (/^(\d+|(--)?[a-z][\w:./\\-]*)$/i.test(word)) return word;
  // It takes typographic quotes for plain ones.
  return `'${(/^$|[&|<>^]|\\$/.test(word) ? cmdWord(word) : word).replaceAll(/['‘-‛]/g, '$&$&')}'`;
}

/**
 * On Windows the command is a batch file, so cmd reads its arguments under either shell. No quoting takes a double quote, a
 * percent sign or a long line through that whole.
 */
const passesBatchFile = (words: string[]): boolean =>
  words.every((word) => !/["%\p{Cc}]/u.test(word)) &&
  words.map(cmdWord).join(' ').length <= LONGEST_BATCH_LINE;

const escapedInJson = (text: string, unsafe: RegExp): string =>
  text.replaceAll(unsafe, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Each joins commands so that one runs only if the last has succeeded. Both of Windows's pipe only ASCII safely. */
const shells = {
  sh: (commands) => commands.map((words) => words.map(posixWord).join(' ')).join(' && '),

  // The batch file is named, as the script that npm puts beside it takes other quoting, and is blocked by default.
  powershell: (commands) =>
    commands
      .map(([program, ...words]) =>
        passesBatchFile(words)
          ? [`${program}.cmd`, ...words.map(powerShellWord)].join(' ')
          : `'${escapedInJson(JSON.stringify(words), /[^ -~]|'/g)}' | ${program}.cmd ${PIPED_WORDS}`,
      )
      // Windows's own PowerShell, 5.1, has no &&.
      .reduceRight((later, command) => `${command}; if ($?) { ${later} }`),

  cmd: (commands) =>
    commands
      .map(([program, ...words]) => {
        if (passesBatchFile(words)) return [program, ...words.map(cmdWord)].join(' ');
        const strings = words.map((word) => `"${escapedInJson(word, /[^\w .,:=+*/{}[\]-]/g)}"`);
        return `echo [${strings.join(',')}]| ${program} ${PIPED_WORDS}`;
      })
      .join(' && '),
} satisfies Record<string, (commands: string[][]) => string>;

export type Shell = keyof typeof shells;

/** A window cannot see which shell its user prefers, so it takes the system's usual one. */
export function usersShell(): Shell {
  const name = process.env.SEPARATRIX_SHELL || (process.platform === 'win32' ? 'powershell' : 'sh');
  if (Object.hasOwn(shells, name)) return name as Shell;
  throw new InputError(`SEPARATRIX_SHELL must be one of ${Object.keys(shells).join(', ')}, not "${name}".`);
}

/** One line that runs the commands in turn. Each is a program and its arguments. */
export const shellLine = (commands: string[][], shell = usersShell()): string => shells[shell](commands);
