import { InvalidArgumentError } from "commander";

/** A parser for an option that may be given several times. */
export function repeated<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** A parser for a list of names, given with commas or by repeating the option. */
export function commaList(text: string, earlier: string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  // An unset shell variable must not turn a limit into no limit.
  if (names.includes("")) throw new InvalidArgumentError("One of the names is empty.");
  return [...earlier, ...names];
}

/** One of these words, in any case. */
export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  const plain = (word: string): string => word.trim().toLowerCase().replaceAll("-", "_");
  return (text) => {
    const word = words.find((each) => plain(each) === plain(text));
    if (word === undefined) throw new InvalidArgumentError(`Choose from ${words.join(", ")}.`);
    return word;
  };
}

/** A parser for an option whose second value would otherwise silently replace its first. */
export function once<Value>(parse: (text: string) => Value): (text: string, earlier?: Value) => Value {
  return (text, earlier) => {
    if (earlier !== undefined) throw new InvalidArgumentError("It takes one value. Run the command once for each.");
    return parse(text);
  };
}
