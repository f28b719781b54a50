// Where particular programs take a secret under no telling name.

export type SecretUsage = {
  /** The program, and the words that must come after it. */
  command: string[];
  kind: string;
  /** Options whose value, joined to them or next, is a secret. */
  options: string[];
  /** Options that take a secret only when it is joined to them: `mysql -p shop` names a database. */
  joined: string[];
  /** What leads up to the secret in such a value, as `user:` does. A value without it holds none. */
  after?: RegExp | undefined;
  /** Which operand is a secret, counting from 1 after the subcommands, or from -1 at the end. */
  operand?: number | undefined;
  /** Every `NAME=VALUE` operand holds one. */
  pairs?: boolean | undefined;
  /** What is echoed into it is one. */
  input?: boolean | undefined;
};

type Entry = Partial<Omit<SecretUsage, "command" | "options" | "joined">> & { options?: string; joined?: string };

const USER = /^[\w.@+$\\/-]{0,128}:/;
export const PAIR: RegExp = /^[\w.-]{1,128}=/;

/** Keys are commands separated by commas. The kind is `password` unless it is given. */
const TABLE: Record<string, Entry> = {
  "mysql, mysqldump, mysqladmin, mariadb, mariadb-dump, 7z, 7za, rar, unrar": { joined: "-p" },
  "redis-cli, valkey-cli": { options: "-a --pass AUTH auth requirepass" },
  "mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport, cqlsh, cypher-shell, twine": { options: "-p" },
  "sqlcmd, bcp, zip, unzip, mosquitto_pub, mosquitto_sub, ipmitool": { options: "-P" },
  "ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, security add-generic-password": { options: "-w" },
  "docker login, podman login, buildah login, skopeo login, helm login, oras login, oc login, az login, cf login": {
    options: "-p",
    input: true,
  },
  sshpass: { options: "-p" },
  "ssh-keygen": { options: "-N -P" },
  openssl: { options: "-passin -passout -pass", after: /^pass:/ },
  "openssl enc": { options: "-k -K" },
  curl: { options: "-u --user -U --proxy-user", after: USER },
  "http, https, xh": { options: "-a --auth", after: USER },
  "smbclient, rpcclient": { options: "-U --user", after: /^[\w.@\\/-]{1,128}%/ },
  "nmcli, mysqladmin": { options: "password" },
  "htpasswd -b, htpasswd -bc, htpasswd -cb, htpasswd -nb, htpasswd -Bbn, htpasswd -nbB, htpasswd -bB": { operand: -1 },
  "rabbitmqctl add_user, rabbitmqctl change_password": { operand: 2 },
  "sudo -S, passwd --stdin": { input: true },
  chpasswd: { input: true, after: USER },
  "gh secret set": { kind: "secret", options: "-b --body", input: true },
  "gh auth login, glab auth login": { kind: "token", input: true },
  "glab variable set": { kind: "secret", options: "-v --value" },
  "aws secretsmanager": { kind: "secret", options: "--secret-string --secret-binary" },
  "aws put-parameter SecureString, az keyvault secret set": { kind: "secret", options: "--value" },
  "kubectl create secret, oc create secret": { kind: "secret", options: "--from-literal", after: PAIR },
  "vault kv put, vault kv patch, fly secrets set, flyctl secrets set, doppler secrets set, supabase secrets set": {
    kind: "secret",
    pairs: true,
  },
  "wrangler secret put, vercel env add, docker secret create, gcloud secrets": { kind: "secret", input: true },
  "pulumi config set --secret, dotnet user-secrets set": { kind: "secret", operand: 2 },
  "vault login, vault operator unseal, cargo login, ngrok add-authtoken, ngrok authtoken, wandb login": {
    kind: "token",
    operand: 1,
  },
  "doctl, vercel": { kind: "token", options: "-t" },
  "snyk auth": { kind: "token", operand: 1 },
  "poetry config pypi-token.pypi": { kind: "token", operand: 1 },
  "mc alias set": { kind: "key", operand: 4 },
  "dotnet nuget push": { kind: "key", options: "-k" },
};

/** By the program's name. */
export const SECRET_USAGES: Map<string, SecretUsage[]> = new Map();

for (const [commands, { kind = "password", options, joined, ...rest }] of Object.entries(TABLE)) {
  for (const command of commands.split(", ").map((each) => each.split(" "))) {
    const usage = { command, kind, options: options?.split(" ") ?? [], joined: joined?.split(" ") ?? [], ...rest };
    const [program = ""] = command;
    SECRET_USAGES.set(program, [...(SECRET_USAGES.get(program) ?? []), usage]);
  }
}
