'use strict';
// ArangoDB puts no limit on a Foxx request, and goes on with it when its client has gone.

const { errors } = require('@arangodb');

/**
 * @typedef {object} Limits
 * @property {number} seconds how long the sidecar will wait for the answer
 * @property {number} querySeconds
 * @property {number} queryBytes
 * @property {number} lockSeconds
 */

/**
 * Gives a `db` whose queries have the sidecar's limits, and a check to make before committing.
 * @param {ArangoDB.Database} db
 * @param {Limits} limits
 */
function withLimits(db, { seconds, querySeconds, queryBytes }) {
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
    const [text, bindVars, ...options] =
      typeof args[0] === 'string' ? args : [args[0].query, args[0].bindVars, args[0].options, ...args.slice(1)];
    const limits = { maxRuntime: Math.min(querySeconds, requireTimeLeft()), memoryLimit: queryBytes };
    return db._query(text, bindVars || {}, Object.assign({}, ...options, limits));
  }

  // The native object's methods refuse any receiver but itself.
  const limited = new Proxy(db, {
    get(target, name) {
      const member = name === '_query' ? _query : Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
  return { db: limited, requireTimeLeft };
}

module.exports = { withLimits };
