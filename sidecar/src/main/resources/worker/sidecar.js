'use strict';
// The one way out of the worker.

const { ArangoError } = require('./errors');

/** @typedef {(name: string, json: string) => string} Send */

const { parse, stringify } = JSON;

/** @type {Send | undefined} */
let send;

/** @param {Send | undefined} current */
function connect(current) {
  send = current;
}

/**
 * @param {string} name one of the calls in DatabaseCalls.java
 * @param {object} [args]
 * @returns {any}
 */
function call(name, args = {}) {
  if (!send) throw new Error('The script has ended.');
  const { value, error } = parse(send(name, stringify(args)));
  if (error) throw new ArangoError(error);
  return value;
}

/** @param {object} locks */
const begin = (locks) => call('begin', locks);

module.exports = { begin, call, connect };
