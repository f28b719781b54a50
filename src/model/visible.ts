/** Controls, format characters, odd spaces, and the letters and marks that draw as nothing. */
export function hidden(): RegExp {
  // Not a constant: looking up these classes would slow every hook call.
  return /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
}

const SHORT: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Writes every character that could hide, move or disguise text as an escape, so that a person sees all of it. */
export function visible(text: string): string {
  return text.replace(hidden(), (character) => SHORT[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
