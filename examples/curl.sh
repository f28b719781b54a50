#!/bin/sh
# sh examples/curl.sh    Needs curl and jq. Run it again once a person has approved.
set -eu

gate() { # query, input
  jq -n --arg query "$1" --argjson input "$2" '{$query, variables: {$input}}' |
    curl -sS --max-time 10 "$THROUGHLINE_URL" -H "Authorization: Bearer $THROUGHLINE_KEY" \
      -H 'Content-Type: application/json' --data-binary @- |
    jq -n 'input | if .errors then error(.errors[0].message) else .data[] end'
}

session=$(gate 'mutation($input: OpenSessionInput!) { openSession(input: $input) { id } }' \
  '{"project": "shop", "agent": "support-bot", "role": "support", "task": "ticket-1042", "thread": "main"}')

decision=$(gate 'mutation($input: AuthorizeInput!) { authorize(input: $input) { outcome reasons { message } approval { url } } }' \
  "$(printf %s "$session" | jq '{sessionId: .id, operation: {action: "payments.refund", targets: ["order/1042"], params: {cents: 2500}}}')")

# Only ALLOW is permission.
if [ "$(printf %s "$decision" | jq -r .outcome)" != ALLOW ]; then
  printf %s "$decision" | jq -r '.reasons[].message, .approval.url // empty'
  exit 1
fi
echo "Refunded 2500 cents."
