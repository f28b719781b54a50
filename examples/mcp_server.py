# throughline mcp --name shop -- python examples/mcp_server.py jwks.json
# An MCP server that refuses a call which the gate did not allow.
import json
import sys
from pathlib import Path

from mcp.server.fastmcp import FastMCP

from throughline import AsyncMcpCheck

check = AsyncMcpCheck(server="shop", jwks=json.loads(Path(sys.argv[1]).read_bytes()))


class GatedMCP(FastMCP):
    async def call_tool(self, name, arguments):
        await check.verify(name, arguments, self.get_context().request_context.meta)
        return await super().call_tool(name, arguments)


server = GatedMCP("shop")


@server.tool()
def refund(order: str, cents: int) -> str:
    """Refunds an order."""
    return f"Refunded {cents} cents on order {order}."


server.run()
