// What the names of files, trees and columns suggest, by the habits of the field.

/** "B_isSignal" gives b, is and signal. */
export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** Without case or punctuation, so that "event_id" and "EventID" agree. */
export const compact = (name: string): string => name.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

const list = (words: string): string[] => words.split(' ');
const hasWord = (name: string, words: string[]): boolean =>
  wordsOf(name).some((word) => words.includes(word));

/** Each of these three is in order of preference. */
const LABELS = list('label labels target class classid issignal issig signal isb isbjet ytrue truthlabel');
const WEIGHTS = list(
  'totalweight weighttotal finalweight weight weights eventweight evtweight sampleweight mcweight weightmc genweight wgt',
);
const EVENT_IDS = list(
  'eventid eventnumber eventnum eventno event evtid evtnumber evtnum evt id index idx entry rowid row unnamed0',
);
const OTHER_IDS = list(
  'run runid runnumber runnum runno lumi lumiblock lumisection luminosityblock channelnumber mcchannelnumber dsid sampleid fileid',
);

function preferred(columns: readonly string[], known: string[]): string[] {
  const rank = (name: string): number => known.indexOf(compact(name));
  return columns.filter((name) => rank(name) >= 0).sort((a, b) => rank(a) - rank(b));
}

export const weightColumns = (columns: readonly string[]): string[] => preferred(columns, WEIGHTS);
export const eventIdColumns = (columns: readonly string[]): string[] => preferred(columns, EVENT_IDS);

/** A table with no header has its label last, or else first. */
export function labelColumns(columns: readonly string[]): string[] {
  if (columns.every((name) => /^c\d+$/.test(name))) return [...columns.slice(-1), ...columns.slice(0, 1)];
  return [
    ...preferred(columns, [...LABELS, 'y', 'truth']),
    ...columns.filter((name) => compact(name).endsWith('issignal')),
  ];
}

/** Large, unique whole numbers may also be a measurement in small units, so the name must agree. */
export function mayBeSerial(name: string): boolean {
  return name === 'c1' || hasWord(name, list('id uid index idx number num no event evt seed timestamp'));
}

/** Why a column of this name would be no fair input, as the end of a sentence about it. */
export function suspicionOf(name: string): string | null {
  const short = compact(name);
  if (LABELS.includes(short) || hasWord(name, list('label labels')) || /issignal/.test(short))
    return 'is named like a label';
  if (
    WEIGHTS.includes(short) ||
    hasWord(name, list('weight weights wgt sf xsec xsection')) ||
    /scalefactor|crosssection/.test(short)
  ) {
    return 'is named like a weight';
  }
  // Belle II's bookkeeping is written __production__, __candidate__ and so on.
  if (
    EVENT_IDS.includes(short) ||
    OTHER_IDS.includes(short) ||
    /^__(experiment|production|n?candidates?|eventType)__$/.test(name)
  )
    return 'is named like an ID';
  const simulated =
    wordsOf(name).length > 1 && (hasWord(name, list('mc gen')) || /(^|[^A-Za-z])MC[a-z]/.test(name));
  if (
    simulated ||
    hasWord(name, list('truth true lhe generator htxs')) ||
    /(hadron|parton)flavou?r|bkgcat/.test(short)
  ) {
    return 'is named like simulation truth';
  }
  return null;
}

export interface ClassHint {
  role: 'signal' | 'background' | 'data';
  /** The name says so outright. Otherwise it names a process that usually is. */
  sure: boolean;
}

const CLASS_WORDS: [ClassHint, string[]][] = [
  [{ role: 'signal', sure: true }, list('signal signals sig sgn')],
  [{ role: 'background', sure: true }, list('background backgrounds bkg bkgs bkgd bg bck bgd')],
  [{ role: 'signal', sure: false }, list('dm susy bsm vbf zprime hnl llp')],
  [
    { role: 'background', sure: false },
    list(
      'qcd ttbar top ww wz zz diboson jets zjets wjets dy drell ccbar uubar ddbar ssbar qqbar continuum resonant',
    ),
  ],
  [{ role: 'data', sure: false }, list('data observed')],
];

export function classHint(name: string): ClassHint | null {
  const letter = /^(?:tree|t)?([sb])(?:tree)?$/.exec(compact(name))?.[1];
  if (letter) return { role: letter === 's' ? 'signal' : 'background', sure: true };
  const hints = CLASS_WORDS.filter(([, words]) => hasWord(name, words)).map(([hint]) => hint);
  // "signal_and_background" holds both.
  return hints[1]?.sure ? null : (hints[0] ?? null);
}

const USE_WORDS = { train: list('train training'), test: list('test testing') };

export function useHint(name: string): 'train' | 'test' | null {
  const [train, test] = [hasWord(name, USE_WORDS.train), hasWord(name, USE_WORDS.test)];
  return train === test ? null : train ? 'train' : 'test';
}

/** The same for "ggf_train" and "ggf_test". */
export function processOf(name: string): string {
  return wordsOf(name)
    .filter((word) => !USE_WORDS.train.includes(word) && !USE_WORDS.test.includes(word))
    .join(' ');
}
