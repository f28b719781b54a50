"""In place of your own chat model, and of SqliteSaver or PostgresSaver, so that the example needs only langgraph."""

import pickle
from pathlib import Path
from threading import Lock

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver


@RunnableLambda
def model(messages):
    if isinstance(messages[-1], ToolMessage):
        return AIMessage(f"The tool said: {messages[-1].content}")
    return AIMessage("", tool_calls=[{"id": "call-1", "name": "refund", "args": {"order": "1042", "cents": 2500}}])


class FileSaver(InMemorySaver):
    """Keeps its checkpoints in a file, which it replaces whole after each write."""

    def __init__(self, name):
        super().__init__()
        self.file, self.lock = Path(name), Lock()
        if self.file.exists():
            for part, saved in zip(self.parts(), pickle.loads(self.file.read_bytes()), strict=True):
                part.update(saved)

    def parts(self):
        return self.storage, self.writes, self.blobs

    def put(self, *args, **kwargs):
        return self.saving(super().put, args, kwargs)

    def put_writes(self, *args, **kwargs):
        return self.saving(super().put_writes, args, kwargs)

    def saving(self, write, args, kwargs):
        with self.lock:
            result = write(*args, **kwargs)
            draft = self.file.with_suffix(".draft")
            draft.write_bytes(pickle.dumps([dict(part) for part in self.parts()]))
            draft.replace(self.file)
            return result
