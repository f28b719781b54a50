# python examples/langgraph_agent.py run.pickle
# Runs until a person is needed, and waits. End it at any time: the same command carries on from the checkpoint.
import sys

from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Send, interrupt

from langgraph_stand_ins import FileSaver, model
from throughline import Client, NotAllowedError, guard


# A resume runs the tool again from its start. It asks again, and the approval is spent only here.
@tool
@guard(
    "payments.refund",
    targets=["order/{order}"],
    on_pending=lambda approval, _: interrupt({"id": approval.id, "url": approval.url}),
)
def refund(order: str, cents: int) -> str:
    """Refunds an order."""
    print(f"Refunded {cents} cents on order {order}.", flush=True)
    return "The refund is on its way."


def tell_model(error: NotAllowedError) -> str:
    return str(error)


def each_call(state):
    # A task for each call, so that one which pauses does not make the others run again.
    return [Send("tools", [call]) for call in state["messages"][-1].tool_calls]


class State(MessagesState):
    session_id: str


builder = StateGraph(State)
builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
builder.add_node("tools", ToolNode([refund], handle_tool_errors=tell_model))
builder.add_edge(START, "model")
builder.add_conditional_edges("model", each_call)
builder.add_edge("tools", "model")
graph = builder.compile(checkpointer=FileSaver(sys.argv[1] if len(sys.argv) > 1 else "run.pickle"))
config = {"configurable": {"thread_id": "ticket-1042"}}

gate = Client()
if saved := graph.get_state(config).values:
    session = gate.resume_session(saved["session_id"])
    start = None
else:
    session = gate.open_session(project="shop", agent="support-bot", role="support", task="ticket-1042", thread="main")
    start = {"messages": [("user", "Order 1042 arrived broken.")], "session_id": session.id}

with session:
    result = graph.invoke(start, config, durability="sync")
    while paused := result.get("__interrupt__"):
        print(f"Paused for a person: {paused[0].value['url']}", flush=True)
        gate.wait_for_approval(paused[0].value["id"])
        result = graph.invoke(None, config, durability="sync")
print(result["messages"][-1].content)
