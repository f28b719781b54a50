import type { UsageTable } from "../calls/usage.ts";

/** Programs that act on containers, clusters, clouds and forges. */
export const INFRASTRUCTURE: UsageTable = {
  docker: { nature: "outward", subcommands: "own", unsafe: "-H -c --host --context" },
  "docker ps, docker images, docker logs, docker version": { nature: "local" },
  "docker compose, docker-compose": {
    nature: "outward",
    subcommands: "own",
    read: "-f --file",
    text: "-p --profile --project-name",
  },
  "docker compose ps, docker compose logs, docker-compose ps, docker-compose logs": { nature: "local" },
  "docker build, docker compose build, docker-compose build": {
    nature: "local",
    outwardWhen: /(?:^| )--push\b/,
    text: "-t --tag --target --build-arg",
    read: "-f --file",
    unsafe: "-o --push --output --secret --ssh",
  },
  "kubectl, helm": {
    nature: "outward",
    localWhen: /^(?:get|describe|logs|top|explain|version|list|ls|status|history|lint|template)(?: |$)/,
    outwardWhen: /\bsecrets?\b|--raw|--post-renderer|^get (?:values|all|manifest)/i,
    text: "-n -o -l --namespace --context --output",
  },
  gh: {
    nature: "outward",
    localWhen: /^(?:(?:pr|issue|run|repo|release|workflow) (?:list|view|diff|checks|status|watch)|search)(?: |$)/,
    text: "-R -L -q --repo --json --limit --jq --state",
    unsafe: "--show-token",
  },
  "terraform, tofu": { nature: "outward", subcommands: "own", longOptions: true, directory: "-chdir" },
  "terraform fmt, terraform validate, terraform version, tofu fmt, tofu validate, tofu version": { nature: "local" },
};
