'use strict';
// ArangoDB's `db` object.

const { Collection } = require('./collection');
const { runQuery } = require('./cursor');
const { fail, refuseDefinitions } = require('./errors');
const { call } = require('./sidecar');

/** Fetched once, since a transaction cannot change it. @type {Map<string, InstanceType<typeof Collection>> | undefined} */
let known;

function collections() {
  return (known ??= new Map(call('collections').map((/** @type {any} */ entry) => [entry.name, new Collection(entry)])));
}

/** @param {any} name a name, or a collection */
function collection(name) {
  return collections().get(String(name?.isArangoCollection ? name.name() : name).normalize()) ?? null;
}

/** @param {unknown} name */
function existing(name) {
  return collection(name) ?? fail('ERROR_ARANGO_DATA_SOURCE_NOT_FOUND', String(name));
}

/** @param {any} selector a document's id, or an object with one */
function owner(selector) {
  const id = selector?._id ?? selector;
  if (typeof id !== 'string' || !id.includes('/')) fail('ERROR_ARANGO_DOCUMENT_HANDLE_BAD');
  return existing(id.split('/')[0]);
}

/** @returns {{name: () => string}[]} */
function views() {
  return call('views').map((/** @type {{name: string, type: string}} */ { name, type }) => ({
    isArangoView: true,
    name: () => name,
    type: () => type,
    /** @param {object} [changes] */
    properties: (changes) => (changes ? fail('ERROR_TRANSACTION_DISALLOWED_OPERATION') : call('view', { name })),
  }));
}

/** @param {any} text the query, or an object with it */
function statement(text) {
  const { query, bindVars = {}, options } = typeof text === 'string' ? { query: text, options: {} } : text;
  const bound = { ...bindVars };
  return {
    /** @type {(name: string | object, value?: unknown) => void} */
    bind: (name, value) => void Object.assign(bound, typeof name === 'object' ? name : { [name]: value }),
    execute: () => runQuery(query, bound, options),
  };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const members = {
  _name: () => call('name'),
  _isSystem: () => call('name') === '_system',
  _version: () => call('version'),
  _collection: collection,
  _collections: () => [...collections().values()],
  _view: (name) => views().find((view) => view.name() === name) ?? null,
  _views: views,
  _query: runQuery,
  _createStatement: statement,
  _document: (selector) => owner(selector).document(selector),
  _exists: (selector) => owner(selector).exists(selector),
  _update: (selector, patch, ...options) => owner(selector).update(selector, patch, ...options),
  _replace: (selector, document, ...options) => owner(selector).replace(selector, document, ...options),
  _remove: (selector, ...options) => owner(selector).remove(selector, ...options),
  _truncate: (name) => existing(name).truncate(),
  _executeTransaction: () => fail('ERROR_TRANSACTION_NESTED'),
};
refuseDefinitions(members, [
  '_create',
  '_createDatabase',
  '_createDocumentCollection',
  '_createEdgeCollection',
  '_createView',
  '_drop',
  '_dropDatabase',
  '_dropIndex',
  '_dropView',
]);

/** Any other property is the collection of that name. @type {any} */
const db = new Proxy(members, {
  get: (target, name) =>
    typeof name === 'string' && !(name in target) ? (collection(name) ?? undefined) : Reflect.get(target, name),
});

module.exports = { db };
