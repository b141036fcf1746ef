// Drives rts-mcp with the official TypeScript SDK: every tool, a cancellation and
// a daemon restart. Arguments: the SDK's negotiation mode, and the arguments of a
// grep that does not end by itself.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, slowGrep] = process.argv.slice(2);

// Asks the daemon itself.
async function daemon(method) {
  const socket = net.connect(execFileSync("rts", ["socket"], { encoding: "utf8" }).trim());
  socket.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method }) + "\n");
  const [line] = await once(createInterface({ input: socket }), "line");
  socket.destroy();
  return JSON.parse(line).result;
}

async function until(what, holds) {
  for (const end = Date.now() + 60_000; !holds(await daemon("Daemon.Stats")); ) {
    assert(Date.now() < end, `gave up waiting for ${what}`);
  }
}

async function expect(name, args, pattern) {
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, result.content[0].text);
  assert.match(result.content[0].text, pattern);
}

const client = new Client({ name: "drive", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command: "rts-mcp", env: process.env }));

const calls = {
  grep: [{ text: "sum +=" }, /10: sum \+= price/],
  find_symbol: [{ name: "Total" }, /8-13 function/],
  find_references: [{ name: "Total" }, /4 call: return Total/],
  read: [{ name: "Checkout" }, /return Total\(prices\)/],
  outline: [{ path: "shop/cart.go" }, /func Checkout[^]*func Total/],
  find_files: [{ query: "cart" }, /shop\/cart\.go/],
};
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(calls).sort());
for (const [name, [args, pattern]] of Object.entries(calls)) {
  await expect(name, args, pattern);
}

const abort = new AbortController();
const slow = client.callTool({ name: "grep", arguments: JSON.parse(slowGrep) }, { signal: abort.signal });
await until("the search to start", (stats) => stats.in_flight > 1);
abort.abort();
await assert.rejects(slow);
await until("the search to stop", (stats) => stats.methods["Index.Grep"].errors === 1);

const { pid } = await daemon("Daemon.Ping");
process.kill(pid, "SIGKILL");
await expect("grep", ...calls.grep);
assert.notEqual((await daemon("Daemon.Ping")).pid, pid);

await client.close();
