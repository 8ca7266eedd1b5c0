'use strict';
// ArangoDB puts no limit on a Foxx request, and goes on with it when its client has gone.

const arangodb = require('@arangodb');

const { aql, db, errors } = arangodb;

/**
 * @typedef {object} Limits
 * @property {number} seconds how long the sidecar will wait for the answer
 * @property {number} querySeconds
 * @property {number} queryBytes
 * @property {number} lockSeconds
 */

/**
 * Gives a `db` whose queries have the sidecar's limits, a `require` through which a script finds no
 * other, and a check to make before committing.
 * @param {Limits} limits
 */
function withLimits({ seconds, querySeconds, queryBytes }) {
  const end = Date.now() + seconds * 1000;

  function requireTimeLeft() {
    const left = (end - Date.now()) / 1000;
    if (left <= 0) {
      const errorNum = errors.ERROR_QUERY_KILLED.code;
      throw Object.assign(new Error(`The script did not finish within ${seconds} s.`), { errorNum });
    }
    return left;
  }

  /** @param {any[]} args a query object and options, or a text, bind variables and options */
  function _query(...args) {
    const [first, ...rest] = args;
    const [text, bindVars, ...given] =
      typeof first === 'string' || first.toAQL ? args : [first.query, first.bindVars, first.options, ...rest];
    const options = Object.assign({}, ...given);
    // A script may lower a limit. To ArangoDB, 0 is none.
    options.maxRuntime = Math.min(querySeconds, requireTimeLeft(), options.maxRuntime > 0 ? options.maxRuntime : Infinity);
    options.memoryLimit = Math.min(queryBytes, options.memoryLimit > 0 ? options.memoryLimit : Infinity);
    return db._query(text, bindVars || {}, options);
  }

  // The native object's methods refuse any receiver but itself.
  const limited = new Proxy(db, {
    get(target, name) {
      const member = name === '_query' ? _query : Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
  /** @type {(options: object) => (strings: TemplateStringsArray, ...values: any[]) => unknown} */
  const tagWith = (options) => (strings, ...values) => _query(aql(strings, ...values), options);
  /** A template tag, or given options, what makes one. @type {(first: any, ...values: any[]) => unknown} */
  const query = (first, ...values) => ('raw' in first ? tagWith({})(first, ...values) : tagWith(first));
  const modules = new Map([
    ['@arangodb', { ...arangodb, db: limited, query }],
    ['internal', { db: limited }],
  ]);
  return { db: limited, require: (/** @type {string} */ name) => modules.get(name), requireTimeLeft };
}

module.exports = { withLimits };
