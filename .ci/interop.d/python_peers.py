"""The official Python client with Python servers, through the guard, through proxy-stub, and through mcp-remote."""

import contextlib
import logging
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import AsyncIterator
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

USERHOOK = os.path.abspath("bin/userhook")
EMAIL, PHONE, PASSWORD = "nora.quill@example.com", "13812345678", "Heron55lake"
PLANTED = ("Quill", EMAIL, PHONE, PASSWORD)
ERAS = ("legacy", "auto")
SQL_SERVER = [sys.executable, "-m", "mcp_alchemy.server"]
# mcp-server-git has no flag for HTTP.
GIT_OVER_HTTP = "import sys; from mcp_server_git.server import create_server; create_server(None).run('streamable-http', port=int(sys.argv[1]))"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


async def call(client: Client, tool: str, **arguments: str) -> tuple[str, str]:
    """The result's first text, and all of it. The client checks it against the tool's output schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error and isinstance(result.content[0], TextContent), result
    return result.content[0].text, result.model_dump_json()


class Peers(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # The guard keeps its files under HOME or XDG_CONFIG_HOME, which must not be the user's own.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "XDG_CONFIG_HOME": str(self.home), "DB_URL": f"sqlite:///{self.home}/crm.db"}
        with contextlib.closing(sqlite3.connect(self.home / "crm.db")) as db, db:
            db.execute("create table customers (plan, full_name, email, phone, password)")
            db.execute("insert into customers values ('gold', 'Nora Quill', ?, ?, ?)", (EMAIL, PHONE, PASSWORD))
        self.repo = self.home / "repo"
        self.repo.mkdir()
        (self.repo / ".env").write_text(f"DB_PASSWORD={PASSWORD}\nSUPPORT_PHONE={PHONE}\nPORT=8080\n")
        for step in (["init"], ["add", ".env"], ["commit", "-m", "Add the settings"]):
            self.git(*step)

    def git(self, *arguments: str) -> str:
        author = ["-c", "user.name=Nora Quill", "-c", f"user.email={EMAIL}"]
        return subprocess.run(["git", *author, *arguments], cwd=self.repo, env=self.env, check=True, capture_output=True, text=True).stdout

    def serve(self, *command: str) -> str:
        """Runs a command, with {port} filled in, until the test ends, and returns its origin."""
        port = free_port()
        process = subprocess.Popen([word.replace("{port}", str(port)) for word in command], env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        while process.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.05)
        raise RuntimeError(f"{command} exited")

    def guarded(self, *command: str) -> StdioServerParameters:
        return StdioServerParameters(command=USERHOOK, args=["guard", "--", *command], env=self.env)

    def http_guard(self, upstream: str) -> str:
        return self.serve(USERHOOK, "guard", "--listen=127.0.0.1:{port}", "--upstream", f"{upstream}/mcp") + "/mcp"

    def proxy(self, upstream: str) -> str:
        hook = self.serve(USERHOOK, "serve", "--listen=127.0.0.1:{port}")
        return self.serve("bin/proxy-stub", "--listen=127.0.0.1:{port}", "--upstream", f"{upstream}/mcp", "--hook", f"{hook}/hook") + "/mcp"

    @contextlib.asynccontextmanager
    async def connect(self, server: str | StdioServerParameters, era: str) -> AsyncIterator[Client]:
        async with Client(server, mode=era, read_timeout_seconds=120) as client:
            await client.list_tools()
            yield client

    def assert_masked(self, result: str, stays: str) -> None:
        self.assertIn(stays, result)
        for value in PLANTED:
            self.assertNotIn(value, result)

    async def read_customers(self, server: str | StdioServerParameters, era: str, *, restores: bool) -> None:
        with self.subTest(era=era, server=server if isinstance(server, str) else "stdio"):
            async with self.connect(server, era) as client:
                text, whole = await call(client, "execute_query", query="select * from customers")
                self.assert_masked(whole, "plan: gold")
                if restores:
                    (email,) = re.findall(r"email: (\S+)", text)
                    text, _ = await call(client, "execute_query", query=f"select plan from customers where email = '{email}'")
                    self.assertIn("plan: gold", text)

    async def read_history(self, server: str | StdioServerParameters, era: str) -> None:
        with self.subTest(era=era, server=server if isinstance(server, str) else "stdio"):
            async with self.connect(server, era) as client:
                _, commit = await call(client, "git_show", repo_path=str(self.repo), revision="HEAD")
                self.assert_masked(commit, "+PORT=8080")
                _, log = await call(client, "git_log", repo_path=str(self.repo))
                self.assert_masked(log, self.git("rev-parse", "HEAD").strip())

    async def test_sql(self) -> None:
        upstream = self.serve(*SQL_SERVER, "--transport=streamable-http", "--port={port}")
        for server, restores in ((self.guarded(*SQL_SERVER), True), (self.http_guard(upstream), True), (self.proxy(upstream), False)):
            for era in ERAS:
                await self.read_customers(server, era, restores=restores)

    async def test_git(self) -> None:
        upstream = self.serve(sys.executable, "-c", GIT_OVER_HTTP, "{port}")
        for server in (self.guarded(sys.executable, "-m", "mcp_server_git"), self.http_guard(upstream), self.proxy(upstream)):
            for era in ERAS:
                await self.read_history(server, era)

    async def test_mcp_remote(self) -> None:
        for transport, path in (("streamable-http", "/mcp"), ("sse", "/sse")):
            url = self.serve(*SQL_SERVER, f"--transport={transport}", "--port={port}") + path
            await self.read_customers(self.guarded("node_modules/.bin/mcp-remote", url, "--allow-http"), "legacy", restores=True)


if __name__ == "__main__":
    logging.getLogger("asyncio").setLevel(logging.ERROR)  # it reports each wait for a server to start
    unittest.main(verbosity=2)
