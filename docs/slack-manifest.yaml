# The Slack app for Throughline. See slack.md.
display_information:
  name: Throughline
  description: Approve or reject what AI agents ask to do.
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: Throughline
    always_online: false
oauth_config:
  scopes:
    bot:
      - chat:write
      # To write to a person, and to learn who clicked.
      - im:write
      - users:read
      - users:read.email
      # To find its own message when Slack's answer was lost, and so not post it twice.
      - channels:history
      - groups:history
      - im:history
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
