// What the measurements against the simulator share: a server to call, its usage, and sample data.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { LAUNCHER, variablesFor } from '../clients/support/sidecar.js';
import { ROOT_PASSWORD } from '../clients/support/simulator.js';

export const UNLIMITED = { MCP_ACTOR_RATE_LIMIT_PER_MINUTE: '1000000', MCP_ACTOR_RATE_LIMIT_BURST: '100000', MCP_REPLY_BYTES: '2000000' };

export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
export function heading(...cells) {
  row(...cells);
  row(...cells.map(() => '---'));
}

export const basic = (user, password) => `Basic ${btoa(`${user}:${password}`)}`;

/** Calls ArangoDB's HTTP API as root. */
export async function arango(simulator, method, path, body) {
  const response = await fetch(simulator.url + path, {
    method, headers: { authorization: basic('root', ROOT_PASSWORD) }, body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

/** A new database of so many collections, with 20 documents each. */
export async function createCollections(simulator, database, count) {
  await arango(simulator, 'POST', '/_api/database', { name: database });
  const documents = Array.from({ length: 20 }, (_, n) => ({ n, name: `item ${n}`, tags: ['a', 'b'] }));
  for (let i = 0; i < count; i++) {
    await arango(simulator, 'POST', `/_db/${database}/_api/collection`, { name: `c${i}` });
    await arango(simulator, 'POST', `/_db/${database}/_api/document/c${i}`, documents);
  }
}

/** One process's CPU time so far, and its memory now and at its peak. */
export function usage(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ').map(Number);
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (name) => Math.round(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1] / 1024);
  return { cpuMs: (fields[11] + fields[12]) * 10, residentMb: megabytes('VmRSS'), peakMb: megabytes('VmHWM') };
}

export const toolCall = (id, name, args) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });

/** The envelope of a response that must be a success. */
export function envelope(response) {
  if (response.result?.isError !== false) throw new Error(JSON.stringify(response));
  return response.result.structuredContent;
}

/** The built server on stdio, for one call at a time. */
export function onStdio(simulator, settings) {
  const server = spawn(LAUNCHER, [], {
    env: { ...variablesFor(simulator), ...UNLIMITED, ...settings }, stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function response() {
    for (;;) {
      const { done, value } = await lines.next();
      if (done || !value.trimStart().startsWith('{')) throw new Error(`The server ended. ${value ?? ''}`);
      const message = JSON.parse(value);
      if (!message.method) return message;
      if (message.method === 'elicitation/create') send({ id: message.id, result: { action: 'accept', content: { approve: true } } });
    }
  }
  return {
    pid: server.pid,
    /** Opens the session as a client whose user approves every call. */
    async approveAll() {
      const params = { protocolVersion: '2025-11-25', capabilities: { elicitation: {} }, clientInfo: { name: 'bench', version: '1' } };
      send({ id: ++id, method: 'initialize', params });
      await response();
      send({ method: 'notifications/initialized' });
    },
    async call(name, args = {}) {
      server.stdin.write(`${toolCall(++id, name, args)}\n`);
      return envelope(await response());
    },
    stop() {
      server.stdin.end();
      return exited;
    },
  };
}

/** Calls a tool on a server that listens on HTTP. */
export async function overHttp(url, authorization, name, args = {}) {
  const response = await fetch(url, {
    method: 'POST', headers: { authorization, 'content-type': 'application/json' }, body: toolCall(1, name, args),
  });
  return envelope(await response.json());
}
