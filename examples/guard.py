# python examples/guard.py
from throughline import Client, NotAllowedError, guard


@guard(
    "payments.refund",
    targets=["order/{order}"],
    on_pending=lambda approval, _: print(f"Waiting for a person: {approval.url}"),
)
def refund(order: str, cents: int) -> None:
    print(f"Refunded {cents} cents.")


gate = Client()  # THROUGHLINE_URL and THROUGHLINE_KEY
with gate.open_session(project="shop", agent="support-bot", role="support", task="ticket-1042", thread="main"):
    try:
        refund("1042", cents=2500)
    except NotAllowedError as refusal:
        print(refusal)
