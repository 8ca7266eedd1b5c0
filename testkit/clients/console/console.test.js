import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startChromium } from '../support/chromium.js';
import { LAUNCHER, startSidecar, variablesFor } from '../support/sidecar.js';
import { startSimulator } from '../support/simulator.js';

const SECRET = 'the operators of the tests';
const TOKEN = 'client-token';
const WRITING = { MCP_PROFILE: 'developer', MCP_PREVIEW_SECONDS: '25' };
const SCREENSHOTS = fileURLToPath(new URL('../../target/console/', import.meta.url));

const browser = await startChromium();
after(() => browser.close());
const simulator = await startSimulator('--sample');
after(simulator.stop);
const sidecar = await startSidecar(simulator, {
  ...WRITING,
  MCP_AUTH_TOKEN: TOKEN,
  MCP_CONFIRMATION_MODE: 'console',
  MCP_CONSOLE_SECRET: SECRET,
  MCP_MAX_CHANGES: '1000',
});
const HOME = new URL('/console', sidecar.url).href;
const assistant = await connect(
  new StreamableHTTPClientTransport(sidecar.url, { requestInit: { headers: { Authorization: `Bearer ${TOKEN}` } } }),
);
after(() => assistant.close().then(sidecar.stop));

async function connect(transport) {
  const client = new Client({ name: 'console-tests', version: '1' });
  await client.connect(transport);
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  return {
    call,
    close: () => client.close(),
    stored: async (id) => (await call('read-aql-query', { aql_query: 'RETURN DOCUMENT(@id)', bind_vars: { id } })).data.results[0],
    /** Makes a call that must be refused, and gives the address of its request. */
    async ask(name, args) {
      const { error } = await call(name, args);
      assert.equal(error?.code, 'confirmation_required', JSON.stringify(error));
      return /http:\S+/.exec(error.message)[0];
    },
  };
}

/** A tab of a new visitor. The test fails if it logs an error, opens a dialog or loads from elsewhere. */
async function newTab(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1180, height: 800 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(page.url()).origin && !request.isNavigationRequest()) problems.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return page;
}

async function press(page, name) {
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name, exact: true }).first().click()]);
}

async function signIn(page, address) {
  await page.goto(address);
  await page.getByLabel('Your name').fill('operator');
  await page.getByLabel('Operator secret').fill(SECRET);
  await press(page, 'Sign in');
  return page;
}

const textOf = (page) => page.locator('main').innerText();
const photograph = (page, name) => page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });

test('an operator follows the address in a refusal, approves the change, and undoes it', async (t) => {
  const changes = [
    { action: 'update', collection_name: 'services', document_key: 'auth', document_data: { team: 'infrastructure', tier: 2 } },
    { action: 'update', collection_name: 'teams', document_key: 'infrastructure', document_data: { size: 13 } },
    { action: 'remove', collection_name: 'teams', document_key: 'identity' },
  ];
  const page = await newTab(t, { deviceScaleFactor: 1.5 });
  const address = await assistant.ask('apply-changes', { changes });
  await page.goto(address);
  await photograph(page, 'sign-in');
  await signIn(page, address);

  assert.equal(page.url(), address);
  assert.match(await textOf(page), /3 documents would change/);
  const team = page.getByRole('row', { name: /^team / });
  assert.deepEqual(await team.getByRole('cell').allInnerTexts(), ['"identity"', '"infrastructure"']);
  await photograph(page, 'request');

  await press(page, 'Approve');
  assert.match(await textOf(page), /Approved by operator/);
  await photograph(page, 'approved');
  assert.equal((await assistant.stored('teams/identity')).name, 'Identity');
  assert.ok((await assistant.call('apply-changes', { changes })).meta.change_id);
  assert.equal(await assistant.stored('teams/identity'), null);

  await page.getByRole('link', { name: 'Changes' }).click();
  await press(page, 'Undo…');
  await photograph(page, 'undo');
  await press(page, 'Undo this change');
  assert.match(await textOf(page), /undone/);
  await photograph(page, 'changes');
  assert.equal((await assistant.stored('teams/identity')).name, 'Identity');
  assert.equal((await assistant.stored('services/auth')).team, 'identity');
});

test('stored markup stays text, and Enter in the note denies, with scripts off too', async (t) => {
  const markup = '</td><img src=x onerror=alert(1)><script>alert(2)</script>';
  await assistant.call('create-document', { collection_name: 'teams', document_data: { _key: 'marked', [markup]: markup } });
  const remove = { collection_name: 'teams', document_key_or_id: 'marked' };
  const address = await assistant.ask('delete-document', remove);

  const page = await signIn(await newTab(t), address);
  assert.equal(await page.locator('del').innerText(), JSON.stringify(markup));
  assert.equal(await page.locator('main img, main script').count(), 0);

  const plain = await signIn(await newTab(t, { javaScriptEnabled: false }), address);
  await plain.getByLabel('Reason for denying').fill('Keep it: 100% naïve & needed');
  await Promise.all([plain.waitForEvent('load'), plain.keyboard.press('Enter')]);
  const { error } = await assistant.call('delete-document', remove);
  assert.equal(error.code, 'confirmation_declined');
  assert.match(error.message, /Keep it: 100% naïve & needed/);
});

test("another site's copy of the form approves nothing, even with the form's token", async (t) => {
  const remove = { collection_name: 'incidents', document_key_or_id: 'INC-101' };
  const address = await assistant.ask('delete-document', remove);
  const page = await signIn(await newTab(t), address);
  const copy = await page.locator('article form').evaluate((form) => {
    form.setAttribute('action', form.action);
    return form.outerHTML;
  });
  // Another port of the same host is the hardest case, since the browser sends the cookie along.
  const site = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(copy));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close());

  const elsewhere = await page.context().newPage();
  await elsewhere.goto(`http://127.0.0.1:${site.address().port}/`);
  await press(elsewhere, 'Approve');

  assert.match(await textOf(elsewhere), /That form was not accepted/);
  assert.equal(await assistant.ask('delete-document', remove), address);
});

test('the other pages show the state, the schema and settings to copy', async (t) => {
  const page = await signIn(await newTab(t, { permissions: ['clipboard-read', 'clipboard-write'] }), HOME);

  await page.goto(`${HOME}/status`);
  assert.match(await textOf(page), /Database platform answers[^]*developer[^]*1,000 documents/);
  await photograph(page, 'status');

  await page.goto(`${HOME}/schema`);
  assert.match(await page.locator('.drawing svg').textContent(), /services/);
  const boxes = await page.locator('.drawing rect').evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(boxes.length >= 6);
  assert.deepEqual(boxes.filter((box) => boxes.some((other) => overlap(box, other))), []);
  await photograph(page, 'schema');

  await page.goto(`${HOME}/connect`);
  await photograph(page, 'connect');
  await page.getByRole('button', { name: 'Copy' }).first().click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied.includes(sidecar.url.href), copied);
  assert.ok(!(await page.content()).includes(TOKEN));

  await press(page, 'Sign out');
  await page.goto(`${HOME}/status`);
  assert.match(await textOf(page), /Operator secret/);
});

test('every page fits a phone', async (t) => {
  await assistant.ask('execute-aql-query', { aql_query: 'FOR i IN incidents FILTER i.severity == 3 REMOVE i IN incidents' });
  const page = await signIn(await newTab(t, { viewport: { width: 390, height: 800 }, colorScheme: 'dark' }), HOME);
  for (const path of ['', '/changes', '/schema', '/status', '/connect']) {
    await page.goto(HOME + path);
    await photograph(page, `phone${path.replace('/', '-')}`);
    const clipped = await page.locator('html, .card').evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
    assert.equal(clipped, 0, `/console${path} scrolls sideways`);
  }
});

test("beside a stdio client that cannot ask, the person's browser opens signed in", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'console-'));
  t.after(() => rm(folder, { recursive: true }));
  const opener = join(folder, 'opener');
  await writeFile(opener, '#!/bin/sh\nprintf %s "$1" > "$0.url"\n', { mode: 0o755 });
  const env = { ...variablesFor(simulator), ...WRITING, MCP_CONFIRMATION_MODE: 'client', BROWSER: opener };
  const local = await connect(new StdioClientTransport({ command: LAUNCHER, env, stderr: 'ignore' }));
  t.after(local.close);
  const remove = { collection_name: 'incidents', document_key_or_id: 'INC-102' };
  const address = await local.ask('delete-document', remove);

  const page = await newTab(t);
  await page.goto(address);
  assert.equal(await page.getByRole('button', { name: 'Approve' }).count(), 0);
  await page.goto(await readFile(`${opener}.url`, 'utf8'));
  assert.equal(page.url(), address);
  await press(page, 'Approve');

  assert.ok((await local.call('delete-document', remove)).meta.change_id);
  assert.equal(await local.stored('incidents/INC-102'), null);
});
