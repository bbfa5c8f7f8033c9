"""The MCP server. server.py starts it, and tools.py is what an agent sees."""
