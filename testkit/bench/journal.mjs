#!/usr/bin/env node
// Large changes and their undo under a small heap, and what the journal adds to one small write.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryFolder } from '../clients/support/sidecar.js';
import { startSimulator } from '../clients/support/simulator.js';
import { arango, heading, onStdio, row, usage } from './scene.mjs';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options } = parseArgs({
  options: {
    only: text('migrate,aql,single'), sizes: text('100000,1000000'), 'aql-size': text('100000'),
    warmup: text('5000'), rounds: text('10'), calls: text('500'),
  },
});
const parts = options.only.split(',');
const sizes = options.sizes.split(',').map(Number);
const aqlSize = Number(options['aql-size']);

const SMALL_HEAP = '-Xmx128m -XX:+ExitOnOutOfMemoryError';
const WRITING = { MCP_PROFILE: 'developer', ARANGO_DB: 'bench' };
const LOAD_BATCH = 50_000;
const ORIGINAL = '{_key: TO_STRING(n), n, name: CONCAT("item ", n), alias: null}';
const CHANGED = `MERGE(${ORIGINAL}, {alias: CONCAT("ITEM ", n)})`;
const PATCH = '{alias: UPPER(doc.name)}';

// The simulator holds every document in its heap. No sidecar inherits this variable.
process.env.JDK_JAVA_OPTIONS = `-Xmx${1024 + Math.ceil(Math.max(...sizes, aqlSize) / 200)}m`;
const simulator = await startSimulator();
process.on('exit', simulator.stop);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
await arango(simulator, 'POST', '/_api/database', { name: 'bench' });

const api = (method, path, body) => arango(simulator, method, `/_db/bench/_api/${path}`, body);
const query = async (aql) => (await api('POST', 'cursor', { query: aql })).result;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function withItems(size, work) {
  await api('POST', 'collection', { name: 'items' });
  for (let first = 1; first <= size; first += LOAD_BATCH) {
    await query(`FOR n IN ${first}..${Math.min(first + LOAD_BATCH - 1, size)} INSERT ${ORIGINAL} INTO items`);
  }
  await work();
  await api('DELETE', 'collection/items');
}

/** Asks the database, not the sidecar, whether every document is exactly as expected. */
async function verify(size, expected) {
  const counts = await query(`FOR doc IN items LET n = TO_NUMBER(doc._key)
    COLLECT right = UNSET(doc, "_id", "_rev") == ${expected} WITH COUNT INTO count RETURN {right, count}`);
  assert.deepEqual(counts, [{ right: true, count: size }]);
}

function largestHeapAfterCollection(gcLog) {
  const megabytes = [...readFileSync(gcLog, 'utf8').matchAll(/->(\d+)M\(/g)].map(([, after]) => Number(after));
  return megabytes.length ? megabytes.reduce((a, b) => Math.max(a, b)) : 'no collection';
}

const journalMb = (state) => readdirSync(state).filter((name) => name.startsWith('state.db'))
  .reduce((bytes, name) => bytes + statSync(join(state, name)).size, 0) / 2 ** 20;

/** Gives a function that measures one call. Each gets a new sidecar, so that the peaks are its own, on the same journal. */
function stepsOn(size) {
  const state = temporaryFolder();
  return async (name, tool, args, expected) => {
    const gcLog = join(temporaryFolder(), 'gc.log');
    const server = onStdio(simulator, { ...WRITING, MCP_STATE_DIR: state, JAVA_OPTS: `${SMALL_HEAP} -Xlog:gc:file=${gcLog}::filecount=0` });
    await server.approveAll();
    await server.call('read-aql-query', { aql_query: 'RETURN 1' });
    const start = performance.now();
    const reply = await server.call(tool, args);
    const ms = performance.now() - start;
    const { peakMb } = usage(server.pid);
    await server.stop();
    await verify(size, expected);
    row(name, size.toLocaleString('en'), (ms / 1000).toFixed(1), Math.round(ms * 1000 / size), peakMb,
      largestHeapAfterCollection(gcLog), journalMb(state).toFixed(1));
    return reply;
  };
}

async function migrateAndUndo(size) {
  const step = stepsOn(size);
  const migration = { collection_name: 'items', filter: 'doc.alias == null', update: PATCH };
  const { meta } = await step('`migrate-documents`', 'migrate-documents', migration, CHANGED);
  await step('Its undo', 'undo-change', { change_id: meta.change_id }, ORIGINAL);
}

async function updateAndUndo(size) {
  const step = stepsOn(size);
  const update = { aql_query: `FOR doc IN items UPDATE doc WITH ${PATCH} IN items` };
  const { data } = await step('AQL `UPDATE`, dry run', 'execute-aql-query', { ...update, dry_run: true }, ORIGINAL);
  assert.equal(data.updated, size);
  const { meta } = await step('AQL `UPDATE`', 'execute-aql-query', update, CHANGED);
  await step('Its undo', 'undo-change', { change_id: meta.change_id }, ORIGINAL);
}

async function singleUpdates() {
  const sides = [{ journalled: true, settings: {} }, { journalled: false, settings: { MCP_UNDO_LIFETIME_SECONDS: '0' } }]
    .map(({ journalled, settings }) => ({ journalled, server: onStdio(simulator, { ...WRITING, ...settings }), rounds: [] }));
  let written = 0;
  async function time({ journalled, server }, calls) {
    const times = [];
    while (times.length < calls) {
      const start = performance.now();
      const { meta } = await server.call('update-document', { collection_name: 'items', document_data: { _key: '1', n: --written } });
      times.push(performance.now() - start);
      assert.equal('change_id' in meta, journalled);
    }
    assert.deepEqual(await query('RETURN DOCUMENT("items/1").n'), [written]);
    return times;
  }

  for (const side of sides) await time(side, Number(options.warmup));
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const side of round % 2 ? sides.toReversed() : sides) side.rounds.push(await time(side, Number(options.calls)));
  }
  await Promise.all(sides.map(({ server }) => server.stop()));

  const [on, off] = sides.map(({ rounds }) => median(rounds.flat()));
  const ratios = sides[0].rounds.map((times, round) => median(times) / median(sides[1].rounds[round]));
  heading('`update-document`, median ms', 'With undo off', 'Ratio', 'Range of the rounds');
  row(on.toFixed(3), off.toFixed(3), (on / off).toFixed(2), `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`);
}

if (parts.includes('migrate') || parts.includes('aql')) {
  heading('Step', 'Documents', 'Seconds', 'µs a document', 'Peak MB', 'Heap after collection, MB', 'Journal MB');
  for (const size of parts.includes('migrate') ? sizes : []) await withItems(size, () => migrateAndUndo(size));
  if (parts.includes('aql')) await withItems(aqlSize, () => updateAndUndo(aqlSize));
  console.log();
}
if (parts.includes('single')) await withItems(1, singleUpdates);
process.exit(0);
