'use strict';
// The modules that ArangoDB gives to scripts.

const { aql, query } = require('./aql');
const { api, native } = require('./bridge');
const { Buffer, nativeBytes } = require('./buffer');
const { db } = require('./db');
const { ArangoError, arangoError, errors, lacking, notImplemented } = require('./errors');
const { createRouter } = require('./router');

/** Node's modules that ArangoDB does not have either. */
const ABSENT = ['child_process', 'crypto', 'dns', 'http', 'https', 'os', 'tls', 'zlib'];

const time = () => Date.now() / 1000;
/** @param {number} seconds */
const sleep = (seconds) => void native('sleep', seconds);
/** @param {string} algorithm */
const digest = (algorithm) => (/** @type {unknown} */ message) => native('digest', algorithm, nativeBytes(message));
const graphs = () => api('GET', ['gharial']).graphs;

const crypto = {
  md5: digest('MD5'),
  sha1: digest('SHA-1'),
  sha256: digest('SHA-256'),
  sha512: digest('SHA-512'),
  /** @type {(key: unknown, message: unknown, algorithm?: string) => string} */
  hmac: (key, message, algorithm = 'sha256') => native('hmac', algorithm, nativeBytes(key), nativeBytes(message)),
  /** Like ArangoDB's, it throws on undefined. @type {(a: string, b: string) => boolean} */
  constantEquals: (a, b) => a.length === b.length && a === b,
  uuidv4: () => native('uuid'),
};

const users = {
  /** Reads the stored grants, whatever rights the script has. @param {unknown[]} names */
  permission(...names) {
    if (names.length === 0 || names.some((name) => typeof name !== 'string')) {
      throw arangoError('ERROR_BAD_PARAMETER', 'usage: permission(username[, database, collection])');
    }
    if (names.length === 1) throw notImplemented('users.permission without a database');
    return native('permission', ...names);
  },
};

const generalGraph = {
  _listObjects: graphs,
  _list: () => graphs().map((/** @type {{_key: string}} */ graph) => graph._key),
  /** @param {string} name */
  _exists: (name) => generalGraph._list().includes(name),
};

const errorNumbers = Object.fromEntries(Object.entries(errors).map(([name, { code }]) => [name, code]));

const MODULES = new Map(
  Object.entries({
    '@arangodb': { db, aql, query, errors, ArangoError, time, ...errorNumbers },
    '@arangodb/crypto': lacking(
      crypto,
      'crypto',
      'createNonce genRandomAlphaNumbers genRandomBytes genRandomNumbers genRandomSalt jwtDecode jwtEncode pbkdf2 rand',
    ),
    '@arangodb/foxx/router': createRouter,
    '@arangodb/general-graph': lacking(generalGraph, 'general-graph', '_create _drop _edgeDefinitions _graph _relation'),
    '@arangodb/users': lacking(
      users,
      'users',
      `all currentUser document exists grantCollection grantDatabase isValid reload remove replace revokeCollection
       revokeDatabase save update`,
    ),
    buffer: { Buffer },
    internal: lacking({ db, errors, ArangoError, time, sleep, wait: sleep }, 'internal', 'download executeExternal options'),
  }),
);

/** @param {string} name */
function requireBuiltIn(name) {
  if (name === 'console') return globalThis.console;
  if (MODULES.has(name)) return MODULES.get(name);
  if (name.startsWith('.') || ABSENT.includes(name)) {
    throw arangoError('ERROR_MODULE_NOT_FOUND', `${errors.ERROR_MODULE_NOT_FOUND.message}\nFile: ${name}`);
  }
  throw notImplemented(`the module ${name}`);
}

module.exports = { requireBuiltIn };
