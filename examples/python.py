# python3 examples/python.py    Run it again once a person has approved.
import json
import os
import sys
from urllib.request import Request, urlopen


def gate(field: str, input_type: str, selection: str, **given: object) -> dict:
    query = f"mutation($input: {input_type}!) {{ {field}(input: $input) {{ {selection} }} }}"
    body = json.dumps({"query": query, "variables": {"input": given}}).encode()
    request = Request(os.environ["THROUGHLINE_URL"], body, {"Content-Type": "application/json"})
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['THROUGHLINE_KEY']}")
    with urlopen(request, timeout=10) as response:
        answer = json.load(response)
    if "errors" in answer:
        raise RuntimeError(answer["errors"][0]["message"])
    return answer["data"][field]


owner = {"project": "shop", "agent": "support-bot", "task": "ticket-1042", "thread": "main"}
session = gate("openSession", "OpenSessionInput", "id", role="support", **owner)

operation = {"action": "payments.refund", "targets": ["order/1042"], "params": {"cents": 2500}}
wanted = "outcome reasons { message } approval { url } receipt { id }"
decision = gate("authorize", "AuthorizeInput", wanted, sessionId=session["id"], operation=operation)

if decision["outcome"] != "ALLOW":  # Only ALLOW is permission.
    print(*(reason["message"] for reason in decision["reasons"]), (decision["approval"] or {}).get("url", ""), sep="\n")
    sys.exit(1)

print("Refunded 2500 cents.")
ran = {"name": "refund", "receiptId": decision["receipt"]["id"], "result": "SUCCEEDED"}
gate("recordInvocation", "RecordInvocationInput", "id", sessionId=session["id"], **ran, **owner)
