'use strict';
// What Java calls in a fresh context. Nothing here is a defence: the sidecar trusts no message of a worker.

const { aql } = require('./aql');
const { db } = require('./db');
const { ArangoError, errors, fail } = require('./errors');
const { begin, connect } = require('./sidecar');
/** @type {typeof import('../../../../../foxx-service/runner')} */
// @ts-expect-error The worker's loader finds this one in the Foxx service.
const { execute, scriptOf } = require('./runner');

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

Object.assign(globalThis, { require: requireBuiltIn, console, print: ignore });

/**
 * @param {import('./sidecar').Send} send
 * @param {string} path the script's place in the bundle; empty for an ad hoc function
 * @param {() => Function} compile gives the function, or the module's wrapper
 * @param {string} request
 */
module.exports = (send, path, compile, request) => {
  connect(send);
  try {
    const script = path ? scriptOf(compile, requireBuiltIn) : { collections: () => ({}), run: adHoc(compile) };
    return execute(path, script, JSON.parse(request), {
      db,
      // The sidecar commits once it has the answer, keeps the time, and has begun an ad hoc script's transaction.
      transact(locks, action) {
        if (path) begin(locks);
        action();
      },
      requireTimeLeft: ignore,
    });
  } finally {
    // GraalJS runs promise callbacks on the way out, which ArangoDB never does.
    connect(undefined);
  }
};

/** @type {(compile: () => Function) => (database: unknown, params: unknown) => unknown} */
function adHoc(compile) {
  return (_, params) => compile()(params ?? undefined);
}
