'use strict';
// What Java calls. Each entry takes and returns JSON text, so no JavaScript value leaves its context.

const bridge = require('./bridge');
const { Buffer } = require('./buffer');
const { executeTransaction } = require('./db');
const { describe } = require('./errors');
const { requireBuiltIn } = require('./modules');
const { dispatch } = require('./router');
const { Service } = require('./service');

const { parse, stringify } = JSON;

for (const graalOnly of ['Graal', 'Polyglot', 'load', 'loadWithNewGlobal', 'printErr']) {
  Reflect.deleteProperty(globalThis, graalOnly);
}
/** @param {unknown[]} parts */
const log = (...parts) => bridge.native('log', parts.map(String).join(' '));
const console = { log, debug: log, info: log, warn: log, error: log, warnStack: log, errorStack: log };
Object.assign(globalThis, { global: globalThis, require: requireBuiltIn, Buffer, console, print: log });

/** The services that this context has loaded, by database and mount. @type {Map<string, Service>} */
const loaded = new Map();

/** @param {{database: string, mount: string, revision: string}} definition */
function load(definition) {
  const place = `${definition.database}${definition.mount}`;
  let service = loaded.get(place);
  if (service?.revision !== definition.revision) {
    service = new Service(definition.mount, definition.revision, bridge.native('service'));
    service.start();
    loaded.set(place, service);
  }
  return /** @type {Service} */ (service);
}

/** @type {Record<string, (input: any) => unknown>} */
const entries = {
  transaction: executeTransaction,
  script: ({ mount, file, argv }) => new Service(mount, '', bridge.native('service')).run(file, argv),
  route: ({ service, request }) => dispatch(load(service), request),
};

/**
 * @param {(name: string, args: string) => string} host
 * @param {string} entry
 * @param {string} input
 * @returns {string} `{value}` or `{error}`
 */
module.exports = (host, entry, input) => {
  bridge.connect(host);
  try {
    return stringify({ value: entries[entry](parse(input)) });
  } catch (thrown) {
    return stringify({ error: describe(thrown) });
  } finally {
    // Graal runs promise callbacks on the way out. ArangoDB does not, so they reach nothing.
    bridge.connect(undefined);
  }
};
