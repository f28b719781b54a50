import type { UsageTable } from "../calls/usage.ts";

/** Programs that act on containers, clusters, clouds and forges. */
export const INFRASTRUCTURE: UsageTable = {
  docker: { subcommands: "own", unsafe: "-H -c --host --context" },
  "docker compose, docker-compose": { subcommands: "own", read: "-f --file", text: "-p --profile --project-name" },
  "docker build": {
    text: "-t --tag --target --build-arg",
    read: "-f --file",
    unsafe: "-o --push --output --secret --ssh",
  },
  "kubectl, helm": { text: "-n -o -l --namespace --context --output" },
  gh: { text: "-R -L -q --repo --json --limit --jq --state", unsafe: "--show-token" },
  terraform: { subcommands: "own", longOptions: true, directory: "-chdir" },
};
