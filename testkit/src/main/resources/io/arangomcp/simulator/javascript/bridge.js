'use strict';
// The one way from a script to Java. Values cross as JSON, which makes every number a double.

const { ArangoError, arangoError, notImplemented } = require('./errors');

// Taken now, since a script may replace the globals.
const { parse, stringify } = JSON;

/** @type {((name: string, args: string) => string) | undefined} */
let host;

/** @param {typeof host} current */
function connect(current) {
  host = current;
}

/**
 * @param {string} name one of the functions in Natives.java
 * @param {unknown[]} args
 * @returns {any}
 */
function native(name, ...args) {
  if (!host) throw new Error('the request has ended');
  const { value, error } = parse(host(name, stringify(args)));
  if (error) throw new ArangoError(error);
  return value;
}

/** Where ArangoDB's conversion (lib/V8/v8-vpack.cpp) is not JSON's. @type {(name: string, value: any) => unknown} */
function asVelocyPack(_, value) {
  if (typeof value === 'function') throw notImplemented('a function as a value');
  if (value instanceof RegExp || typeof value === 'bigint' || typeof value === 'symbol') {
    throw arangoError('ERROR_BAD_PARAMETER');
  }
  return Array.isArray(value) ? value.filter((member) => member !== undefined) : value;
}

/**
 * Calls the current database's HTTP API with the script's rights, inside its transaction.
 * @param {string} method
 * @param {string[]} path the segments after /_api
 * @param {object} [parameters]
 * @param {unknown} [body]
 */
function api(method, path, parameters = {}, body = null) {
  return native('api', method, path, parameters, parse(stringify(body, asVelocyPack)));
}

/**
 * As `api`, for data definition, which a transaction forbids.
 * @param {Parameters<typeof api>} args
 */
function define(...args) {
  native('refuseInTransaction');
  return api(...args);
}

/**
 * @template T
 * @param {number} errorNum the error that means "there is none"
 * @param {() => T} lookUp
 * @returns {T | null}
 */
function orNull(errorNum, lookUp) {
  try {
    return lookUp();
  } catch (error) {
    if (error instanceof ArangoError && error.errorNum === errorNum) return null;
    throw error;
  }
}

/**
 * @param {Record<string, any>} object
 * @param {string[]} names
 */
function omit(object, names) {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}

module.exports = { connect, native, api, define, orNull, omit };
