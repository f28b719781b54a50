import type { Usage, UsageTable } from "../calls/usage.ts";

const ACTS: Usage = { nature: "outward", longOptions: true };

/** Programs that send something off the machine or change another system, and the subcommands of others that do. */
export const OUTWARD: UsageTable = {
  // Clouds and clusters.
  "aws, gcloud, gsutil, bq, az, azd, doctl, hcloud, linode-cli, oci, ibmcloud, scw, openstack, s3cmd, rclone": ACTS,
  "oc, eksctl, kops, argocd, flux, istioctl, helmfile, skaffold, tilt, nomad, consul, vault, podman, nerdctl": ACTS,
  // Deployment.
  "terragrunt, pulumi, cdk, cdktf, sam, serverless, sls, sst, ansible, ansible-playbook, salt, packer, kamal, cap":
    ACTS,
  "vercel, netlify, wrangler, fly, flyctl, heroku, railway, firebase, supabase, amplify, eb, eas, fastlane": ACTS,
  // Databases and queues.
  "psql, pg_dump, pg_dumpall, pg_restore, createdb, dropdb, mysql, mariadb, mysqladmin, mysqldump, sqlcmd": ACTS,
  "mongo, mongosh, mongodump, mongorestore, redis-cli, valkey-cli, cqlsh, clickhouse-client, flyway, liquibase": ACTS,
  // Publishing and messages.
  "npm publish, npm unpublish, npm deprecate, npm dist-tag, npm owner, npm access, npm token, npm login": ACTS,
  "pnpm publish, yarn publish, yarn npm, bun publish, cargo publish, cargo yank, cargo owner, cargo login": ACTS,
  "uv publish, poetry publish, pdm publish, hatch publish, dotnet nuget, deno publish, mix hex.publish": ACTS,
  "twine, semantic-release, release-it, vsce, glab, hub, stripe, sendmail, mail, mailx, mutt, ngrok, cloudflared": ACTS,
  // This machine's services, accounts and disks.
  "systemctl, service, launchctl, supervisorctl, crontab, at, shutdown, reboot, halt, poweroff, mount, umount": ACTS,
  "useradd, userdel, usermod, passwd, iptables, nft, ufw, apt, apt-get, dnf, yum, apk, pacman, snap, brew": ACTS,
  // Remote access.
  "mosh, autossh, sshpass, ssh-copy-id, lftp, tailscale": ACTS,
};
