import type { Usage, UsageTable } from "../calls/usage.ts";
import { ACTS, actsBut, startingWith } from "./kinds.ts";

const LOCAL: Usage = { nature: "local" };
const BUILD: Usage = {
  ...LOCAL,
  outwardWhen: /(?:^| )--push\b|type=registry/,
  text: "-t --tag --target --build-arg",
  read: "-f --file",
  unsafe: "-o --push --output --secret --ssh --cache-to --builder --allow",
};
const COMPOSE: Usage = {
  nature: "outward",
  subcommands: "own",
  read: "-f --file",
  text: "-p --profile --project-name",
};

/** Keys for these subcommands of each of these programs. */
function each(programs: string, subcommands: string): string {
  return programs
    .split(", ")
    .flatMap((program) => subcommands.split(" ").map((subcommand) => `${program} ${subcommand}`))
    .join(", ");
}

const ENGINES = "docker, podman, nerdctl";
const COMPOSERS = "docker compose, docker-compose, podman compose";
const TERRAFORMS = "terraform, tofu";

/** An answer that holds a credential, or a question that takes one to another server. */
const REVEALS = /secret|credential|password|token|\bkeys?\b|connection-string|appsettings|decrypt|endpoint|--server/i;

/** Their verb comes last, so a resource that is called `list` must not pass for it. */
const CHANGES =
  /(?:^| )(?:create|delete|update|deploy|set|add|remove|start|stop|restart|reset|ssh|scp|run(?! (?:services|jobs|revisions) (?:list|describe))|exec|execute|call|invoke|publish|submit|import|export|cp|mv|rm|enable|disable|resize|cancel|purge|patch|apply|connect)[\w-]*(?: |$)/;

/** Programs that act on containers, clusters and clouds. */
export const INFRASTRUCTURE: UsageTable = {
  [ENGINES]: { nature: "outward", subcommands: "own", unsafe: "-H -c --host --context" },
  [each(ENGINES, "ps images logs version info stats top port history diff")]: LOCAL,
  [each(ENGINES, "image container network volume system context")]: actsBut("ls|list|df|info|show|logs"),
  [COMPOSERS]: COMPOSE,
  "docker buildx": { nature: "outward", subcommands: "own" },
  [each(COMPOSERS, "ps logs ls top images port version")]: LOCAL,
  [each(`${ENGINES}, ${COMPOSERS}, docker buildx`, "build")]: BUILD,
  // The project's own containers, on this machine.
  [each(COMPOSERS, "up down start stop restart")]: {
    nature: undefined,
    outwardWhen: /(?:^| )(?:-\w*[vV]|--(?:vol|rmi|renew))/,
  },

  "kubectl, oc": {
    ...actsBut(
      "get|describe|logs|top|explain|version|diff|events|wait|api-resources|api-versions|cluster-info$|kustomize|auth (?:can-i|whoami)|config (?:current-context|get-contexts)|rollout (?:status|history)",
      /secret|--raw|--enable|--server|--kubeconfig|(?:^| )-s|:\/\//i,
    ),
    longOptions: false,
    flag: "-A --all-namespaces",
    text: "-n -o -l --namespace --context --output",
  },
  helm: {
    ...actsBut(
      "list|ls|status|history|lint|template|show|search|version|repo list",
      /--post-renderer|--kube-api|:\/\//,
    ),
    longOptions: false,
    text: "-n -o -l --namespace --kube-context --output",
    read: "-f --values",
  },
  "eksctl, flux, istioctl, kind, k3d, minikube, helmfile": actsBut("get(?! kubeconfig)|status|version|lint|analyze"),
  "argocd, nomad, consul": actsBut("(?:app|job|node) (?:list|get|diff|status|history)|status|members|version", REVEALS),

  [TERRAFORMS]: { nature: "outward", subcommands: "own", longOptions: true, directory: "-chdir" },
  [each(TERRAFORMS, "fmt validate version plan graph")]: LOCAL,
  [each(TERRAFORMS, "state workspace providers")]: actsBut("list|schema|$"),
  [each(TERRAFORMS, "init")]: { nature: undefined, outwardWhen: /-(?:migrate|force|from-module)/ },

  aws: {
    ...actsBut(
      String.raw`[\w-]+ (?:describe|list)-[\w-]+|s3 ls|s3api head-\w+|sts get-caller-identity|logs (?:tail|\w+-log-events)`,
      new RegExp(`${REVEALS.source}|list-(?:functions|versions)|task-definition |pool-client|instance-attribute`, "i"),
    ),
    flag: "--no-cli-pager",
    text: "--profile --region --output --query",
  },
  "gcloud, az, doctl, hcloud, linode-cli, oci, ibmcloud, scw, openstack": {
    ...actsBut(
      "(?:[a-z][a-z0-9-]* ){1,3}(?:list|describe|show)|logging read|config get-value|version",
      new RegExp(`${REVEALS.source}|${CHANGES.source}`, "i"),
    ),
    text: "--project --subscription",
  },
  "gsutil, s3cmd, rclone, bq": { ...ACTS, localWhen: startingWith("ls|lsd|du|stat|size|show|version") },
  azd: ACTS,
};
