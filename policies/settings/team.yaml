# Free data for a team's own rules, which read it as data.settings.team.
team: {}
