'use strict';
// ArangoDB's collection object, as far as it makes sense inside a transaction.

const { Selection, runQuery } = require('./cursor');
const { ArangoError, errors, fail, refuseDefinitions } = require('./errors');
const { call } = require('./sidecar');

/** @typedef {Record<string, any>} Options */

const EDGE_COLLECTION = 3;

/** @param {unknown} value @returns {value is Options} */
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @param {any} outcome */
const isFailure = (outcome) => outcome.error === true && !outcome._id;

/**
 * Options come as an object or, in older scripts, one by one.
 * @param {unknown[]} given
 * @param {string[]} names
 * @returns {Options}
 */
function optionsOf(given, ...names) {
  if (isObject(given[0]) && (given[0].skipDocumentValidation || given[0].isRestore)) {
    throw new Error("A collection's schema holds for every write: leave out skipDocumentValidation and isRestore.");
  }
  return isObject(given[0]) ? given[0] : Object.fromEntries(names.map((name, index) => [name, given[index]]));
}

/**
 * An example's leaves: a nested object and a dotted name both reach into the document.
 * @param {Options} example
 * @param {string[]} prefix
 * @returns {[string[], unknown][]}
 */
function leavesOf(example, prefix = []) {
  return Object.entries(example).flatMap(([name, value]) => {
    const path = [...prefix, ...name.split('.')];
    return isObject(value) && Object.keys(value).length > 0 ? leavesOf(value, path) : [[path, value ?? null]];
  });
}

class Collection {
  #name;
  #type;

  /** @param {{id: string, name: string, type: number}} description */
  constructor({ id, name, type }) {
    this._id = id;
    this.#name = name;
    this.#type = type;
  }

  get isArangoCollection() {
    return true;
  }

  name() {
    return this.#name;
  }

  type() {
    return this.#type;
  }

  /** @param {string} key */
  documentId(key) {
    return `${this.#name}/${key}`;
  }

  count() {
    return this.#call('count');
  }

  /** @param {object} [changes] */
  properties(changes) {
    return changes ? fail('ERROR_TRANSACTION_DISALLOWED_OPERATION') : this.#call('properties');
  }

  indexes() {
    return this.#call('indexes');
  }

  getIndexes() {
    return this.indexes();
  }

  truncate() {
    this.#call('truncate');
  }

  /** @param {unknown} selectors */
  document(selectors) {
    return this.#each('read', selectors, {}, (selector) => this.#identify(selector));
  }

  /** @param {string[]} keys */
  documents(keys) {
    return { documents: this.document(keys).filter((/** @type {unknown} */ found) => !isFailure(found)) };
  }

  /** @param {unknown} selector */
  exists(selector) {
    try {
      const { _id, _key, _rev } = this.document(selector);
      return { _id, _key, _rev };
    } catch (error) {
      if (Object(error).errorNum === errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code) return false;
      throw error;
    }
  }

  /**
   * @param {any[]} args documents and options; or an edge's two ends, its data and options
   * @returns {any}
   */
  insert(...args) {
    if (this.#type === EDGE_COLLECTION && args.length >= 3) {
      const [from, to, data, options] = args;
      return this.insert({ ...data, _from: from?._id ?? from, _to: to?._id ?? to }, options);
    }
    const [documents, ...rest] = args;
    const { overwrite, overwriteMode = overwrite ? 'replace' : 'conflict', ...options } = optionsOf(rest);
    return this.#each('insert', documents, { ...options, overwriteMode }, (document) =>
      isObject(document) ? document : fail('ERROR_ARANGO_DOCUMENT_TYPE_INVALID'),
    );
  }

  /** @param {any[]} args */
  save(...args) {
    return this.insert(...args);
  }

  /** @type {(selectors: unknown, patches: unknown, ...options: unknown[]) => any} */
  update(selectors, patches, ...options) {
    return this.#rewrite('update', selectors, patches, optionsOf(options, 'overwrite', 'keepNull'));
  }

  /** @type {(selectors: unknown, documents: unknown, ...options: unknown[]) => any} */
  replace(selectors, documents, ...options) {
    return this.#rewrite('replace', selectors, documents, optionsOf(options, 'overwrite'));
  }

  /** @type {(selectors: unknown, ...options: unknown[]) => any} */
  remove(selectors, ...given) {
    const options = optionsOf(given, 'overwrite');
    return this.#each('remove', selectors, options, (selector) => this.#identify(selector, options.overwrite));
  }

  /** @param {string[]} keys */
  removeByKeys(keys) {
    const ignored = this.remove(keys).filter(isFailure).length;
    return { removed: keys.length - ignored, ignored };
  }

  all() {
    return this.byExample({});
  }

  toArray() {
    return this.all().toArray();
  }

  any() {
    return runQuery('FOR d IN @@collection SORT RAND() LIMIT 1 RETURN d', { '@collection': this.#name }).next() ?? null;
  }

  /** @param {any[]} args an example, or paths and values in turn */
  byExample(...args) {
    const pairs = args.flatMap((path, index) => (index % 2 === 0 ? [[path, args[index + 1]]] : []));
    const example = args.length === 1 ? args[0] : Object.fromEntries(pairs);
    if (!isObject(example)) fail('ERROR_ARANGO_DOCUMENT_TYPE_INVALID');
    /** @type {Options} */
    const bindVars = { '@collection': this.#name };
    const filters = leavesOf(example).map(([path, value], index) => {
      Object.assign(bindVars, { [`path${index}`]: path, [`value${index}`]: value });
      return ` FILTER d.@path${index} == @value${index}`;
    });
    return new Selection(`FOR d IN @@collection${filters.join('')}`, bindVars);
  }

  /** @param {any[]} args */
  firstExample(...args) {
    return this.byExample(...args).limit(1).next() ?? null;
  }

  /** @type {(example: object, ...options: unknown[]) => number} */
  removeByExample(example, ...given) {
    return this.#changeMatches(example, optionsOf(given, 'waitForSync', 'limit'), (keys) => this.remove(keys));
  }

  /** @type {(example: object, document: object, ...options: unknown[]) => number} */
  replaceByExample(example, document, ...given) {
    const options = optionsOf(given, 'waitForSync', 'limit');
    return this.#changeMatches(example, options, (keys) => this.replace(keys, keys.map(() => document)));
  }

  /** @type {(example: object, patch: object, ...options: unknown[]) => number} */
  updateByExample(example, patch, ...given) {
    const { keepNull, mergeObjects, limit } = optionsOf(given, 'keepNull', 'waitForSync', 'limit');
    return this.#changeMatches(example, { limit }, (keys) =>
      this.update(keys, keys.map(() => patch), { keepNull, mergeObjects }),
    );
  }

  /** @param {unknown} vertices */
  edges(vertices) {
    return this.#edges('e._from IN @ids OR e._to IN @ids', vertices);
  }

  /** @param {unknown} vertices */
  inEdges(vertices) {
    return this.#edges('e._to IN @ids', vertices);
  }

  /** @param {unknown} vertices */
  outEdges(vertices) {
    return this.#edges('e._from IN @ids', vertices);
  }

  /** @type {(condition: string, vertices: any) => object[]} */
  #edges(condition, vertices) {
    if (this.#type !== EDGE_COLLECTION) fail('ERROR_ARANGO_COLLECTION_TYPE_INVALID');
    const ids = [vertices].flat().map((vertex) => vertex?._id ?? vertex);
    return runQuery(`FOR e IN @@collection FILTER ${condition} RETURN e`, { '@collection': this.#name, ids }).toArray();
  }

  /** @type {(example: object, options: Options, change: (keys: string[]) => any[]) => number} */
  #changeMatches(example, { limit }, change) {
    const matches = this.byExample(example).limit(limit > 0 ? limit : Infinity);
    const outcomes = change(matches.toArray().map((match) => match._key));
    const failure = outcomes.find(isFailure);
    if (failure) throw new ArangoError(failure);
    return outcomes.length;
  }

  /** @type {(name: string, selectors: unknown, contents: any, options: Options) => any} */
  #rewrite(name, selectors, contents, options) {
    const many = Array.isArray(selectors);
    if (many && !(Array.isArray(contents) && contents.length === selectors.length)) {
      fail('ERROR_ARANGO_DOCUMENT_TYPE_INVALID');
    }
    return this.#each(name, selectors, options, (selector, index) => {
      const content = many ? contents[index] : contents;
      if (!isObject(content)) fail('ERROR_ARANGO_DOCUMENT_TYPE_INVALID');
      return { ...content, _id: undefined, ...this.#identify(selector, options.overwrite) };
    });
  }

  /**
   * A single document's failure is thrown. An array's failures stand among its outcomes.
   * @type {(name: string, items: unknown, options: Options, prepare: (item: unknown, index: number) => object) => any}
   */
  #each(name, items, options, prepare) {
    const many = Array.isArray(items);
    const outcomes = this.#call(name, { documents: (many ? items : [items]).map(prepare), options });
    if (!many && isFailure(outcomes[0])) throw new ArangoError(outcomes[0]);
    if (options.silent) return true;
    return many ? outcomes : outcomes[0];
  }

  /**
   * @param {any} selector a key, an id, or an object with either and perhaps the revision it must have
   * @param {boolean} [anyRevision]
   */
  #identify(selector, anyRevision) {
    const handle = isObject(selector) ? (selector._id ?? selector._key) : selector;
    const parts = typeof handle === 'string' ? handle.split('/') : [];
    if (parts.length === 0 || parts.length > 2 || parts.includes('')) fail('ERROR_ARANGO_DOCUMENT_HANDLE_BAD');
    if (parts.length === 2 && parts[0] !== this.#name) fail('ERROR_ARANGO_CROSS_COLLECTION_REQUEST');
    return { _key: parts[parts.length - 1], _rev: anyRevision ? undefined : selector._rev };
  }

  /** @type {(name: string, args?: object) => any} */
  #call(name, args) {
    return call(name, { collection: this.#name, ...args });
  }
}

refuseDefinitions(Collection.prototype, ['drop', 'dropIndex', 'ensureIndex', 'rename']);

module.exports = { Collection };
