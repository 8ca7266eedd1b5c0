'use strict';
// What Java calls in a fresh context. Nothing here is a defence: the sidecar trusts no message of a worker.

const { aql } = require('./aql');
const { db } = require('./db');
const { ArangoError, errors, fail } = require('./errors');
const { call, connect } = require('./sidecar');
/** @type {typeof import('../../../../../foxx-service/runner')} */
// @ts-expect-error The worker's loader finds this one in the Foxx service.
const { execute } = require('./runner');

const time = () => Date.now() / 1000;
const ignore = () => {};
const console = { log: ignore, debug: ignore, info: ignore, warn: ignore, error: ignore };

/** @type {(options: object) => (strings: TemplateStringsArray, ...values: unknown[]) => unknown} */
const tagWith = (options) => (strings, ...values) => db._query(aql(strings, ...values), options);

const arangodb = {
  db,
  aql,
  /** A template tag, or given options, what makes one. @type {(first: any, ...values: unknown[]) => unknown} */
  query: (first, ...values) => ('raw' in first ? tagWith({})(first, ...values) : tagWith(first)),
  errors,
  ArangoError,
  time,
};
for (const [name, { code }] of Object.entries(errors)) Reflect.set(arangodb, name, code);

const modules = new Map(Object.entries({ '@arangodb': arangodb, internal: { db, errors, ArangoError, time }, console }));

/** @param {string} name */
function requireBuiltIn(name) {
  return modules.get(name) ?? fail('ERROR_MODULE_NOT_FOUND', `a script here can require @arangodb, but not ${name}`);
}

Object.assign(globalThis, { console, print: ignore });

/**
 * @param {import('./sidecar').Send} send
 * @param {string} path the script's place in the bundle; empty for an ad hoc function
 * @param {() => Function} compile as the runner takes it
 * @param {string} request
 */
module.exports = (send, path, compile, request) => {
  /** @type {string[] | undefined} */
  let edgeCollections;
  connect(send);
  try {
    return execute(path, compile, JSON.parse(request), {
      db,
      require: requireBuiltIn,
      edgeCollections: () => (edgeCollections ??= call('edgeCollections')),
      // The sidecar commits once it has the answer, keeps the time, and has begun an ad hoc script's transaction.
      transact(locks, action) {
        if (path) call('begin', locks);
        action();
      },
      requireTimeLeft: ignore,
    });
  } finally {
    // GraalJS runs promise callbacks on the way out, which ArangoDB never does.
    connect(undefined);
  }
};
