'use strict';

const { runQuery } = require('./aql');
const { api, define, omit, orNull } = require('./bridge');
const { ArangoError, arangoError, errors, lacking } = require('./errors');

/** @typedef {Record<string, any>} Options */

const IDENTITY = ['_key', '_id', '_rev'];

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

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

  count() {
    return api('GET', ['collection', this.#name, 'count']).count;
  }

  /** @param {object} [changes] */
  properties(changes) {
    const path = ['collection', this.#name, 'properties'];
    const reply = changes ? define('PUT', path, {}, changes) : api('GET', path);
    return omit(reply, ['error', 'code', 'id', 'name', 'type', 'status', 'statusString']);
  }

  indexes(withStats = false, withHidden = false) {
    return api('GET', ['index'], { collection: this.#name, withStats, withHidden }).indexes;
  }

  getIndexes(withStats = false, withHidden = false) {
    return this.indexes(withStats, withHidden);
  }

  /** @param {object} index */
  ensureIndex(index) {
    return omit(define('POST', ['index'], { collection: this.#name }, index), ['error']);
  }

  drop(options = {}) {
    define('DELETE', ['collection', this.#name], options);
  }

  truncate() {
    api('PUT', ['collection', this.#name, 'truncate']);
  }

  /** @param {string} key */
  documentId(key) {
    return `${this.#name}/${key}`;
  }

  /** @param {any} selector */
  document(selector) {
    return this.#send('PUT', this.#select(selector), { onlyget: true, ignoreRevs: false });
  }

  /** @param {any} selector */
  exists(selector) {
    const found = orNull(errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, () => this.document(selector));
    return found ? { _id: found._id, _key: found._key, _rev: found._rev } : false;
  }

  /**
   * @param {any} data
   * @param {any[]} rest the options; or, for an edge, `data` is its origin and these are its target, data and options
   * @returns {any}
   */
  insert(data, ...rest) {
    if (this.#type === 3 && rest.length >= 2) {
      const [to, edge, options] = rest;
      return this.insert({ ...edge, _from: data._id ?? data, _to: to._id ?? to }, options);
    }
    if (typeof data !== 'object' || data === null) throw arangoError('ERROR_ARANGO_DOCUMENT_TYPE_INVALID');
    return this.#send('POST', data, isObject(rest[0]) ? rest[0] : {});
  }

  /** @param {[any, ...any[]]} args */
  save(...args) {
    return this.insert(...args);
  }

  /** @type {(selector: any, data: any, options?: Options | boolean, keepNull?: boolean) => any} */
  update(selector, data, options, keepNull) {
    return this.#send('PATCH', this.#pair(selector, data), { keepNull, ...revisionOptions(options) });
  }

  /** @type {(selector: any, data: any, options?: Options | boolean) => any} */
  replace(selector, data, options) {
    return this.#send('PUT', this.#pair(selector, data), revisionOptions(options));
  }

  /** @type {(selector: any, options?: Options | boolean) => any} */
  remove(selector, options) {
    return this.#send('DELETE', this.#select(selector), revisionOptions(options));
  }

  all() {
    return this.#query('RETURN d');
  }

  toArray() {
    return this.all().toArray();
  }

  any() {
    return this.#query('SORT RAND() LIMIT 1 RETURN d').next() ?? null;
  }

  /** @param {any[]} args an example, or paths and values in turn */
  byExample(...args) {
    const pairs = args.length === 1 ? Object.entries(args[0]) : args.flatMap((path, i) => (i % 2 ? [] : [[path, args[i + 1]]]));
    const filters = pairs.map((_, i) => `FILTER d.@path${i} == @value${i}`);
    const bindVars = pairs.flatMap(([path, value], i) => [
      [`path${i}`, path.split('.')],
      [`value${i}`, value],
    ]);
    const cursor = this.#query(`${filters.join(' ')} RETURN d`, Object.fromEntries(bindVars));
    return lacking(cursor, 'byExample()', 'limit skip');
  }

  /** @param {any[]} args */
  firstExample(...args) {
    return this.byExample(...args).next() ?? null;
  }

  /** @type {(example: object, options?: Options | boolean, limit?: number) => number} */
  removeByExample(example, options, limit) {
    return this.#forMatches(example, options, limit, (key) => this.remove(key));
  }

  /** @type {(example: object, data: object, options?: Options | boolean, limit?: number) => number} */
  replaceByExample(example, data, options, limit) {
    return this.#forMatches(example, options, limit, (key) => this.replace(key, data));
  }

  /** @type {(example: object, data: object, options?: any, waitForSync?: boolean, limit?: number) => number} */
  updateByExample(example, data, options, _waitForSync, limit) {
    const { keepNull, mergeObjects } = isObject(options) ? options : { keepNull: options, mergeObjects: true };
    return this.#forMatches(example, options, limit, (key) => this.update(key, data, { keepNull, mergeObjects }));
  }

  /** @param {any} vertices */
  edges(vertices) {
    return this.#edges(vertices, 'd._from IN @ids OR d._to IN @ids');
  }

  /** @param {any} vertices */
  inEdges(vertices) {
    return this.#edges(vertices, 'd._to IN @ids');
  }

  /** @param {any} vertices */
  outEdges(vertices) {
    return this.#edges(vertices, 'd._from IN @ids');
  }

  /** @type {(vertices: any, condition: string) => object[]} */
  #edges(vertices, condition) {
    if (this.#type !== 3) throw arangoError('ERROR_ARANGO_COLLECTION_TYPE_INVALID');
    const ids = [vertices].flat().map((vertex) => vertex?._id ?? vertex);
    return this.#query(`FILTER ${condition} RETURN d`, { ids }).toArray();
  }

  /** @type {(example: object, options: any, limit: number | undefined, change: (key: string) => void) => number} */
  #forMatches(example, options, limit, change) {
    const matches = this.byExample(example).toArray();
    const chosen = matches.slice(0, (isObject(options) ? options.limit : limit) || matches.length);
    chosen.forEach((match) => change(match._key));
    return chosen.length;
  }

  /** @param {string} rest what follows the loop over this collection as `d` */
  #query(rest, bindVars = {}) {
    return runQuery(`FOR d IN @@collection ${rest}`, { '@collection': this.#name, ...bindVars });
  }

  /**
   * One document's failure throws. An array's failures come back among its results.
   * @type {(method: string, documents: any, options: Options) => any}
   */
  #send(method, documents, { silent, ...options }) {
    const many = Array.isArray(documents);
    const results = api(method, ['document', this.#name], options, many ? documents : [documents]);
    const [first] = results;
    if (!many && first.error === true && first.errorNum) throw new ArangoError(first);
    if (silent) return true;
    return many ? results : first;
  }

  /**
   * @param {any} selector a key, an id, an object with either, or an array of those
   * @returns {any}
   */
  #select(selector) {
    if (Array.isArray(selector)) return selector.map((one) => this.#select(one));
    const handle = isObject(selector) ? (selector._id ?? selector._key) : selector;
    const [, collection, _key] = (typeof handle === 'string' && /^(?:([^/]+)\/)?([^/]+)$/.exec(handle)) || [];
    if (!_key) throw arangoError('ERROR_ARANGO_DOCUMENT_HANDLE_BAD');
    if (collection && collection !== this.#name) throw arangoError('ERROR_ARANGO_CROSS_COLLECTION_REQUEST');
    return { _key, _rev: selector._rev };
  }

  /** @type {(selector: any, data: any) => any} */
  #pair(selector, data) {
    if (Array.isArray(selector) && Array.isArray(data) && selector.length === data.length) {
      return selector.map((one, i) => this.#pair(one, data[i]));
    }
    if (Array.isArray(selector) || !isObject(data)) throw arangoError('ERROR_ARANGO_DOCUMENT_TYPE_INVALID');
    return { ...omit(data, IDENTITY), ...this.#select(selector) };
  }
}
lacking(
  Collection.prototype,
  'collection',
  `checksum compact documents dropIndex figures getResponsibleShard index iterate load loadIndexesIntoMemory
   recalculateCount removeByKeys rename revision shards unload`,
);

/**
 * A selector's `_rev` is checked unless `overwrite` is set.
 * @param {any} options an object, or `overwrite` alone
 */
function revisionOptions(options) {
  const { overwrite, ...rest } = isObject(options) ? options : { overwrite: options };
  return { ...rest, ignoreRevs: Boolean(overwrite) };
}

module.exports = { Collection };
