#!/usr/bin/env node
// What Foxx buys: the requests and time of each operation in both runtimes, with and without network delay.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { LAUNCHER, variablesFor } from '../clients/support/sidecar.js';
import { startSimulator } from '../clients/support/simulator.js';
import { arango, createCollections, heading, onStdio, row } from './scene.mjs';

const WARM_UP = 10;
const RUNS = 11;
const DELAYS_MS = [0, 5];

const simulator = await startSimulator('--sample');
process.on('exit', simulator.stop);

// The network between the sidecar and ArangoDB, which counts requests and delays each.
const network = { requests: 0, delayMs: 0 };
const proxy = http.createServer(async (request, response) => {
  network.requests++;
  if (network.delayMs) await sleep(network.delayMs);
  const { method, headers } = request;
  request.pipe(http.request(simulator.url + request.url, { method, headers }, (reply) =>
    reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
}).listen(0, '127.0.0.1');
await once(proxy, 'listening');
const distant = { url: `http://127.0.0.1:${proxy.address().port}` };

await arango(simulator, 'POST', '/_db/platform/_api/cursor', {
  query: 'FOR i IN incidents UPDATE i WITH {embedding: [1, LENGTH(i.title), LENGTH(i.body)]} IN incidents',
});
await createCollections(simulator, 'wide', 100);
const step = (n) => ({ action: 'update', collection_name: `c${n % 5}`, document_key: `k${n}`, document_data: { n } });
const steps = Array.from({ length: 50 }, (_, n) => step(n));
const OPERATIONS = {
  '`describe-schema`, 100 collections': ['describe-schema', { database_name: 'wide' }],
  '`retrieve`, three legs, two hops': ['retrieve', {
    collection_name: 'incidents', vector_field: 'embedding', query_vector: [1, 2, 3],
    view_name: 'platform_text', text_query: 'payment', graph_name: 'platform', max_depth: 2,
  }],
  '`apply-changes`, 50 updates': ['apply-changes', { database_name: 'wide', changes: steps }],
};

async function measure(server, runtime, [tool, args]) {
  const times = [];
  for (let run = -WARM_UP; run < RUNS; run++) {
    network.requests = 0;
    const start = performance.now();
    const { meta } = await server.call(tool, args);
    if (meta.runtime !== runtime) throw new Error(`${tool} ran in ${meta.runtime}`);
    if (run >= 0) times.push(performance.now() - start);
  }
  return { requests: network.requests, medianMs: Math.round(times.sort((a, b) => a - b)[RUNS >> 1]) };
}

heading('Operation', 'Runtime', 'Requests', ...DELAYS_MS.map((delay) => `ms, ${delay} ms away`));
for (const runtime of ['sidecar', 'foxx']) {
  if (runtime === 'foxx') {
    for (const database of ['platform', 'wide']) {
      execFileSync(LAUNCHER, ['foxx', 'install'], { env: { ...variablesFor(simulator), ARANGO_DB: database } });
    }
  }
  const server = onStdio(distant, { MCP_PROFILE: 'admin', MCP_UNDO_LIFETIME_SECONDS: '0' });
  if (runtime === 'sidecar') {
    await server.call('apply-changes', { database_name: 'wide', changes: steps.map((update) => ({ ...update, action: 'insert' })) });
  }
  for (const [name, call] of Object.entries(OPERATIONS)) {
    const results = [];
    for (network.delayMs of DELAYS_MS) results.push(await measure(server, runtime, call));
    row(name, `\`${runtime}\``, results[0].requests, ...results.map(({ medianMs }) => medianMs));
  }
  await server.stop();
}
process.exit(0);
