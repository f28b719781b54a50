/** Commands that act on all of the directory that they run in, without naming it. An approval is bound to it. */
const COMMANDS = [
  "(?:terraform|tofu|terragrunt|terramate)(?! (?:fmt|version|output|show|providers))",
  "pulumi|cdk|cdktf|sst|sam|serverless|sls|azd|bicep|packer|vagrant|ansible-playbook|salt-ssh|cap|kamal",
  "helmfile|kustomize|skaffold|tilt|devspace|garden|draft",
  "(?:docker compose|docker-compose|podman compose|podman-compose)(?!(?: .*)? (?:ps|logs|ls|top|port|images)(?: |$))",
  "vercel|netlify|flyctl|fly|wrangler|railway|surge|amplify|eas|fastlane|goreleaser|semantic-release|dbt",
  "(?:firebase|supabase|eb|heroku|modal|deno|deployctl|gcloud|func)(?: .*)? (?:deploy|push|publish|submit)",
  "(?:npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|vsce|dart|flutter|gradle|gradlew) publish|(?:mvn|mvnw)(?: .*)? deploy",
];

const WORKS_ON_DIRECTORY = new RegExp(`^(?:${COMMANDS.join("|")})(?: |$)`);

export function worksOnDirectory(line: string): boolean {
  return WORKS_ON_DIRECTORY.test(line.slice(0, 1000));
}
