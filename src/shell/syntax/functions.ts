import { USAGES } from "../programs/index.ts";
import { type Exit, forget, type Scope, unchanged, withVariable } from "./scope.ts";
import { apart, doubt, type Shell } from "./shell.ts";
import { isExact, type Word } from "./word.ts";

const POSITIONS = [..."123456789"];

/** The shell calls these by itself. */
const HOOKS = /^(?:command_not_found|chpwd|precmd|preexec|periodic|zsh|TRAP)/;

/** A function's body is read at each call, or here if that cannot be done. */
export function defineFunction(shell: Shell, scope: Scope, name: string, body: (scope: Scope) => Exit): Exit {
  // Later calls by the name of a program, `ls` or `cd` for one, would no longer mean what they seem to.
  const isNew = /^\w+$/.test(name) && !USAGES.has(name) && !HOOKS.test(name) && !shell.functions.has(name);
  const isCalled = isNew && shell.findings.within.length === 0 && !scope.later;
  doubt(shell, name, "it defines a function", isCalled);
  const readAlone = (): void => void apart(shell, () => body({ ...scope, functions: new Map(), later: true }));
  if (!isCalled) {
    readAlone();
    return unchanged(scope);
  }
  shell.functions.set(name, readAlone);

  const call = (caller: Scope, words: readonly Word[]): Exit => {
    shell.functions.set(name, undefined);
    const others = new Map(caller.functions);
    others.delete(name);
    let inner: Scope = { ...forget(caller, POSITIONS), functions: others, called: true };
    for (const [index, word] of words.slice(0, POSITIONS.length).entries()) {
      if (!isExact(word)) break;
      inner = withVariable(inner, String(index + 1), word);
    }
    const mark = shell.changed.length;
    body(inner);
    // It may return at any point, and some of what it sets is local.
    return unchanged(forget(caller, shell.changed.slice(mark)));
  };
  return unchanged({ ...scope, functions: new Map(scope.functions).set(name, call) });
}
