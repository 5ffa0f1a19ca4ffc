"""The official Python SDK against the binary in DAYSHIFT_BIN.

The SDK itself holds each structured result to its tool's output schema.
"""

import asyncio
import json
import tempfile
import unittest
from http.client import HTTPConnection
from typing import Any

from harness import environment, program_path, serving
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import CallToolResult, TextContent

REVISION_OF_MODE = {"legacy": "2025-11-25", "auto": "2026-07-28"}


def text(result: CallToolResult) -> str:
    block = result.content[0]
    assert isinstance(block, TextContent)
    return block.text


class PythonSdk(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        home = self.enterContext(tempfile.TemporaryDirectory())
        env = environment(home, DAYSHIFT_TOOLSETS="all", RATE_LIMIT="off")
        project = tempfile.mkdtemp(dir=home)
        self.stdio = StdioServerParameters(command=program_path(), env=env, cwd=project)
        server = self.enterContext(serving(env))
        self.url = f"{server.url}/mcp"

        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", "/openapi.json")
        self.paths: dict[str, Any] = json.load(connection.getresponse())["paths"]
        connection.close()

    async def asyncSetUp(self) -> None:
        # In debug mode, the loop reports every step that is slow on a busy machine.
        asyncio.get_running_loop().set_debug(False)

    async def use_every_tool(self, server: StdioServerParameters | str, mode: str) -> None:
        async with Client(server, mode=mode, read_timeout_seconds=60) as client:
            self.assertEqual(client.protocol_version, REVISION_OF_MODE[mode])
            tools = (await client.list_tools()).tools
            self.assertIn("get_current_time", [tool.name for tool in tools])
            self.assertEqual(text(await client.call_tool("echo", {"text": "a\n🕒"})), "a\n🕒")

            refusal = await client.call_tool("time", {"timezone": "Mars/Olympus"})
            self.assertTrue(refusal.is_error)
            self.assertIn("INVALID_TIMEZONE", text(refusal))
            with self.assertRaisesRegex(MCPError, "Did you mean echo"):
                await client.call_tool("ecko")

            for tool in tools:
                await self.call_examples(client, tool.name)

    async def call_examples(self, client: Client, name: str) -> None:
        operation = self.paths[f"/api/v1/{name}"]["post"]
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        for example in schema["examples"]:
            result = await client.call_tool(name, example)
            if result.is_error:
                # A work tool's example may name an item that this queue does not hold.
                self.assertEqual(operation["tags"], ["work"], f"{name}: {text(result)}")
                self.assertNotRegex(text(result), "INTERNAL_ERROR|UNAVAILABLE")
            else:
                self.assertIsInstance(result.structured_content, dict, name)

    async def test_stdio_with_a_handshake(self) -> None:
        await self.use_every_tool(self.stdio, "legacy")

    async def test_stdio_with_discovery(self) -> None:
        await self.use_every_tool(self.stdio, "auto")

    async def test_http_with_a_handshake(self) -> None:
        await self.use_every_tool(self.url, "legacy")

    async def test_http_with_discovery(self) -> None:
        await self.use_every_tool(self.url, "auto")
