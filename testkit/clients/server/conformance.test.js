import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startSidecar } from '../support/sidecar.js';
import { startSimulator } from '../support/simulator.js';

const CONFORMANCE = fileURLToPath(new URL('../node_modules/.bin/conformance', import.meta.url));

// The suite's other scenarios call fixture tools that only its own example server has.
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'resources-list', 'prompts-list', 'dns-rebinding-protection'];

const simulator = await startSimulator('--sample');
after(simulator.stop);
const sidecar = await startSidecar(simulator, { MCP_PROFILE: 'admin' });
after(sidecar.stop);

for (const scenario of SCENARIOS) {
  test(scenario, async () => {
    const { stdout } = await promisify(execFile)(CONFORMANCE, ['server', '--url', sidecar.url.href, '--scenario', scenario]);
    assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
}
