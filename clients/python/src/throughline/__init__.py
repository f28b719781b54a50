"""The client of Throughline, the gate that an AI agent asks before it acts."""

from ._account import AccountProof
from ._ask import Report
from ._async_client import AsyncClient, AsyncSession
from ._client import Client, Session
from ._decorator import current_permit, guard
from ._errors import InvalidReceiptError, NotAllowedError, ThroughlineError
from ._guard import Permit
from ._line import Contract
from ._mcp import AsyncMcpCheck, McpCheck
from ._operation import Operation, operation_digest
from ._receipt import VerifiedReceipt, verify_receipt
from ._route import Route
from ._types import (
    Account,
    Approval,
    ApprovalStatus,
    Decision,
    Feedback,
    Invocation,
    Preview,
    Reason,
    Receipt,
    SessionDetails,
)

__all__ = [
    "Account",
    "AccountProof",
    "Approval",
    "ApprovalStatus",
    "AsyncClient",
    "AsyncMcpCheck",
    "AsyncSession",
    "Client",
    "Contract",
    "Decision",
    "Feedback",
    "InvalidReceiptError",
    "Invocation",
    "McpCheck",
    "NotAllowedError",
    "Operation",
    "Permit",
    "Preview",
    "Reason",
    "Receipt",
    "Report",
    "Route",
    "Session",
    "SessionDetails",
    "ThroughlineError",
    "VerifiedReceipt",
    "current_permit",
    "guard",
    "operation_digest",
    "verify_receipt",
]
