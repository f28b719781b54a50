import type { UsageTable } from "../calls/usage.ts";
import { ACTS, actsBut } from "./kinds.ts";

/** Programs that send something off the machine or change another system, and the subcommands of others that do. */
export const OUTWARD: UsageTable = {
  // Deployment.
  "terragrunt, cdktf, sst, ansible, ansible-playbook, ansible-galaxy, ansible-vault, salt, kamal, cap, dokku": ACTS,
  "amplify, eb, fastlane, surge, gh-pages, skaffold, tilt, kops, vault, sops, op, doppler, infisical, bw": ACTS,
  pulumi: actsBut("preview|whoami|version|stack ls", /--show-secrets/),
  "cdk, sam, serverless, sls, packer": actsBut("synth|diff|ls|list|validate|build|package|fmt"),
  "vercel, netlify, railway": actsBut("ls|list|status|logs|whoami|inspect"),
  "fly, flyctl, heroku": actsBut("status|logs|version|apps list|apps:info|ps$|releases$"),
  wrangler: actsBut("whoami|types|tail|(?:deployments|versions|d1) list"),
  firebase: actsBut("(?:projects|apps):list"),
  "supabase, eas": actsBut("whoami|(?:migration|projects|functions) list|build:(?:list|view)|gen types"),
  // Publishing and messages.
  "npm publish, npm unpublish, npm deprecate, npm dist-tag, npm owner, npm access, npm token, npm login": ACTS,
  "npm adduser, npm logout, npm team, npm org, npm star, npm create, npm link, yarn global, yarn create, yarn owner":
    ACTS,
  "pnpm publish, pnpm unpublish, pnpm deprecate, pnpm dist-tag, pnpm owner, pnpm access, pnpm token, pnpm login": ACTS,
  "pnpm create, pnpm self-update, pnpm env, yarn publish, yarn npm, yarn tag, yarn login, yarn plugin, yarn set": ACTS,
  "bun publish, bun create, bun upgrade, cargo publish, cargo yank, cargo owner, cargo login, cargo release": ACTS,
  "uv publish, poetry publish, pdm publish, hatch publish, dotnet nuget, deno publish, mix hex.publish": ACTS,
  "semantic-release, release-it, np, vsce, ovsx, hub, stripe, twilio, sentry-cli, codecov, chromatic, wandb": ACTS,
  "sendmail, mail, mailx, mutt, msmtp, swaks, ngrok, cloudflared, huggingface-cli, hf, kaggle, modal, sbatch": ACTS,
  twine: actsBut("check"),
  changeset: actsBut("status|add|version"),
  dvc: actsBut("status|diff|dag|metrics|params|repro"),
  // This machine's services, accounts, packages and disks.
  "service, at, shutdown, reboot, halt, poweroff, mount, umount, diskutil, fdisk, parted, security, osascript": ACTS,
  "useradd, userdel, usermod, passwd, iptables, nft, ufw, apt-get, dnf, yum, apk, pacman, snap, pipx, cpan": ACTS,
  crontab: ACTS,
  "systemctl, launchctl, supervisorctl, pm2": {
    ...actsBut("status|is-active|is-enabled|is-failed|list-units|list-timers|list|ls|logs", /(?:^| )(?:-H|--host)/),
    flag: "--user --no-pager",
  },
  "brew, apt": actsBut("list|ls|info|show|search|outdated|deps|policy|services list"),
  // Remote access.
  "mosh, autossh, sshpass, ssh-copy-id, lftp, http, https, xh, grpcurl, websocat, wscat, aria2c, yt-dlp, nmap": ACTS,
  tailscale: actsBut("status|ip|version"),
};
