/** One argument, after expansion. */
export type Word = {
  /** For a word that is not known, the expansions stay as they were typed. */
  text: string;
  known: boolean;
  /** The text is a pattern, and stands for any number of words that fit it. */
  glob?: boolean;
  /** Unknown and unquoted, so that it may turn into several words or none. */
  splits?: boolean;
  /** Unknown, but made of names such as a branch's, which start with no dash and hold no colon, quote or blank. */
  tame?: boolean;
};

export function literal(text: string): Word {
  return { text, known: true };
}

export function pattern(text: string): Word {
  return { text, known: true, glob: true };
}

export function unknown(text: string): Word {
  return { text, known: false };
}

/** A number, or a date in digits: its value is not known, but it can be neither an option nor another directory. */
export const DIGITS: Word = pattern("[0-9]*");

export const NAME: Word = { ...unknown("$name"), tame: true };

/** It cannot turn out to be an option that its text does not show. */
export function isTame({ known, tame, text }: Word): boolean {
  return known || (tame === true && !/^-[^=]*[$`]/.test(text));
}

export function isNumeric({ text, known }: Word): boolean {
  return known && (/^\d+$/.test(text) || text === DIGITS.text);
}

export function isExact(word: Word | undefined): word is Word {
  return word?.known === true && !word.glob;
}

export function withText(word: Word, text: string): Word {
  return { ...word, text };
}

/** The words as one line, quoted only where a word would otherwise read as several. */
export function commandLine(words: readonly Word[]): string {
  return words.map(({ text }) => (/^[^\s'"]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Every file below the directories, or those with one name. */
export function below(directories: readonly Word[], name = "*"): Word[] {
  return directories.map((each) => ({ ...each, glob: true, text: `${each.text}/**/${name}` }));
}
