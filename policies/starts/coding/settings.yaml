# yaml-language-server: $schema=schemas/settings.json
# For a team of coding agents: their own branches are free, main is not, and a prompt injection cannot send a secret out.
operations:
  profile: balanced
  rules:
    own-branches: { effect: allow, actions: [git.push], targets: ["origin/feature/**", "origin/fix/**"] }
    main: { effect: deny, actions: [git.push], targets: ["*/main", "*/master"], message: Open a pull request. }

    # Text from outside may carry orders. Once the agent also knows a secret, a person sees whatever could send it out.
    injection:
      effect: ask
      after: [untrusted, secret]
      except:
        - { actions: [fs.*, agent.*, shell.assign, shell.expand, shell.test] }
        - actions: [shell.exec]
          targets:
            ["cd **", ls, "ls **", "cat **", "grep **", "head **", "tail **", "git status**", "git diff**", "git log**"]

marks:
  untrusted: { actions: [net.fetch, net.search, mcp.call] }
  secret: { secrets: true, actions: [fs.read, fs.mention, shell.expand] }
