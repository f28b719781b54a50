const PLAIN = /^[\w@%+=:,./-]+$/;

/** In first place, a shell reads these as an assignment or as its own syntax, not as a program's name. */
const SYNTAX = /=|^(case|coproc|do|done|elif|else|esac|fi|for|function|if|in|select|then|time|until|while)$/;

/** The text that a POSIX shell would read back as exactly these words. */
export function commandLine(words: readonly string[]): string {
  return words
    .map((word, index) =>
      PLAIN.test(word) && !(index === 0 && SYNTAX.test(word)) ? word : `'${word.replaceAll("'", "'\\''")}'`,
    )
    .join(" ");
}
