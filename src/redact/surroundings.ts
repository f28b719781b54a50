// Signs that a word is an argument, for any text. Where the text is known to be a command, the reader checks as well.

const TAKES_OPERANDS =
  /(?:^|[\s(/])(?:rm|rmdir|mv|cp|ln|cat|tee|chmod|chown|shred|tar|zip|grep|sed|find|git(?! -c | config )|scp|rsync|kill|pkill|xargs|eval|for|--)\s/;

/** The part of some text that is in its last command. */
export function commandBefore(before: string): string {
  return before.slice(Math.max(...["\n", ";", "|", "&"].map((end) => before.lastIndexOf(end))) + 1);
}

export function takesOperands(command: string): boolean {
  return TAKES_OPERANDS.test(command.replace(/\b(?:npm|pnpm|yarn) .*/, ""));
}

/** In `rm -- --token old2024` or `env -u --token python3`, what follows the "option" is an argument like any other. */
export function couldBeOperand(command: string, isOption: boolean): boolean {
  return (
    takesOperands(command) ||
    (isOption && /(?:\b(?:env|sudo|exec|time) .*-[A-Za-z]\s{1,8}|\\\s)--[\w-]{0,64}$/.test(command))
  );
}

/** Such a command names what it ends. */
export function destroys(command: string): boolean {
  return /(?<![A-Za-z])(?:delete|destroy|revoke|remove|disable|purge|rm|unset)(?![A-Za-z])/.test(command);
}

/** Variables whose value is put to some use other than being sent as a credential: `TOKEN=src; rm -r $TOKEN`. */
export function expandedVariables(text: string): Set<string> {
  const names = new Set<string>();
  for (const { 1: name = "", index } of text.matchAll(/(?:\$\{?|printenv )(!|\w{1,128})/g)) {
    if (names.has(name)) continue;
    const before = text.slice(Math.max(0, index - 160), index);
    const isCredential =
      /(?:Bearer |Basic |token |(?:key|token): ?|(?:key|token|password|secret)=|--(?:password|api-key) |\bmysql .* -p|redis-cli .*-a |(?:-u |:\/\/)["']?[\w$.-]{1,40}:)["']?$/i;
    const command = commandBefore(before);
    if (!isCredential.test(command.slice(-64)) || takesOperands(command)) names.add(name);
  }
  return names;
}
