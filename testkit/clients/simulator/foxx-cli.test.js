import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ROOT_PASSWORD, startSimulator } from '../support/simulator.js';

const FOXX = fileURLToPath(new URL('../node_modules/foxx-cli/bin/foxx', import.meta.url));
const SHIM = fileURLToPath(new URL('../support/restore-is-error.cjs', import.meta.url));
const GREETER = fileURLToPath(new URL('greeter', import.meta.url));

/** @type {Awaited<ReturnType<typeof startSimulator>>} */
let simulator;
let folder = '';

before(async () => {
  folder = await mkdtemp(join(tmpdir(), 'foxx-cli-'));
  await writeFile(join(folder, 'password'), ROOT_PASSWORD);
  simulator = await startSimulator();
});

after(async () => {
  await simulator?.stop();
  await rm(folder, { recursive: true });
});

/** @param {string[]} args */
async function foxx(...args) {
  const login = ['--server', simulator.url, '--username', 'root', '--password-file', join(folder, 'password')];
  const env = { ...process.env, FOXXRC_PATH: join(folder, 'foxxrc') };
  const { stdout } = await promisify(execFile)(process.execPath, ['--require', SHIM, FOXX, ...args, ...login], { env });
  return stdout;
}

/** @param {string[]} args */
const foxxJson = async (...args) => JSON.parse(await foxx(...args, '--raw'));
const greet = () => fetch(`${simulator.url}/greeter/greet/Ada`);

test('foxx-cli takes a service from install to uninstall', async () => {
  await foxx('install', '/greeter', GREETER, '--cfg', 'greeting="Hello"');
  assert.equal(await (await greet()).json(), 'Hello, Ada');
  assert.deepEqual((await foxxJson('list')).map((/** @type {any} */ service) => service.mount), ['/greeter']);
  assert.equal((await foxxJson('show', '/greeter')).version, '1.0.0');

  await foxx('config', '/greeter', 'greeting=Welcome');
  await foxx('upgrade', '/greeter', GREETER);
  assert.equal(await (await greet()).json(), 'Welcome, Ada');
  assert.deepEqual(JSON.parse(await foxx('run', '/greeter', 'count')), { visits: 2 });

  await foxx('replace', '/greeter', GREETER);
  assert.equal((await greet()).status, 503, 'replacing drops the configuration');

  await foxx('uninstall', '/greeter');
  assert.equal((await greet()).status, 404);
});

test('foxx-cli reports a mount that has no service', async () => {
  await assert.rejects(foxx('show', '/nothing'), { stderr: /No service found/ });
});
