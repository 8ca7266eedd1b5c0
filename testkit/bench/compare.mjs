#!/usr/bin/env node
// Runs drive.mjs on this server, the bare upstream and any other targets, in interleaved rounds, and prints medians.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const text = (fallback) => ({ type: 'string', default: fallback });
const { values: { rounds, only, ...driverOptions }, positionals: otherTargets } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: text('3'), only: text('stdio,http,direct'), rows: text('1,1000'), concurrency: text('1,8'),
    'warmup-s': text('10'), 'run-s': text('4'),
  },
});

const folder = mkdtempSync(join(tmpdir(), 'bench-'));
const upstream = spawn(process.execPath, [here('upstream.mjs')], { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => {
  upstream.kill();
  rmSync(folder, { recursive: true });
});
process.on('SIGINT', () => process.exit(1));
await once(upstream.stdout, 'data');

/** The shipped launcher with the whole gate on; only the rate limit and the size of a reply are raised. */
function ours(name, settings, connection) {
  const file = join(folder, `${name}.json`);
  writeFileSync(file, JSON.stringify({
    name: `arangodb-mcp, ${name}`, command: [here('../../bin/arangodb-mcp')], cwd: folder, ...connection,
    env: {
      JAVA_HOME: process.env.JAVA_HOME, JAVA_OPTS: process.env.JAVA_OPTS, ARANGO_URL: 'http://127.0.0.1:22529', MCP_PROFILE: 'developer',
      MCP_ACTOR_RATE_LIMIT_PER_MINUTE: '1000000', MCP_ACTOR_RATE_LIMIT_BURST: '100000', MCP_REPLY_BYTES: '2000000',
      MCP_STATE_DIR: join(folder, 'state'), ...settings,
    },
    workloads: { '*': { tool: 'execute-aql-query', arguments: { aql_query: 'FOR d IN docs LIMIT $ROWS RETURN d' } } },
  }));
  return file;
}

const builtIn = {
  stdio: ours('stdio'),
  http: ours(
    'HTTP',
    { MCP_TRANSPORT: 'streamable-http', MCP_HOST: '127.0.0.1', MCP_PORT: '22530', MCP_AUTH_TOKEN: 'bench' },
    { url: 'http://127.0.0.1:22530/mcp', headers: { authorization: 'Bearer bench' } },
  ),
  direct: 'direct',
};
const targets = [...only.split(',').map((name) => builtIn[name]), ...otherTargets];
const flags = Object.entries(driverOptions).map(([name, value]) => `--${name}=${value}`);

const reports = new Map(targets.map((target) => [target, []]));
for (let round = 1; round <= Number(rounds); round++) {
  for (const target of targets) {
    const report = JSON.parse(execFileSync(process.execPath, [here('drive.mjs'), target, ...flags], { encoding: 'utf8' }));
    reports.get(target).push(report);
    console.error(`round ${round}: ${report.target}`);
  }
}

/** The median, with the range of the rounds. */
function summary(samples) {
  const sorted = samples.filter(Number.isFinite).sort((a, b) => a - b);
  const shown = (value) => Number(value.toPrecision(3));
  if (!sorted.length) return '';
  return `${shown(sorted[sorted.length >> 1])}${sorted.length > 1 ? ` (${shown(sorted[0])} to ${shown(sorted.at(-1))})` : ''}`;
}

const FIGURES = ['callsPerS', 'p50Ms', 'serverCpuMsPerCall', 'peakRssMb', 'upstreamRequestsPerCall', 'firstCallMs'];
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
row('Target', 'Workload', 'In flight', 'Calls/s', 'Median ms', 'CPU ms a call', 'Peak MB', 'Requests a call', 'First call ms');
row(...Array(9).fill('---'));
for (const runs of reports.values()) {
  runs[0].workloads.forEach(({ workload, concurrency }, index) =>
    row(runs[0].target, workload, concurrency, ...FIGURES.map((figure) => summary(runs.map((run) => run.workloads[index][figure])))));
}
console.log();
for (const runs of [...reports.values()].filter(([first]) => first.startupMs)) {
  console.log(`${runs[0].target}: ${summary(runs.flatMap((run) => run.startupSamplesMs))} ms from start to the first tool list`);
}
process.exit(0);
