'use strict';
// Queries and the `aql` template tag.

const { api } = require('./bridge');
const { arangoError } = require('./errors');

/**
 * ArangoDB's GeneralArrayCursor. All its rows are read at once, even when the query asks to stream.
 * Its `toArray` gives every row, wherever the cursor stands, though the manual says "remaining".
 * @param {any[]} documents
 */
function arrayCursor(documents, extra = {}) {
  let current = 0;
  const cursor = {
    isArangoResultSet: true,
    toArray: () => documents,
    count: () => documents.length,
    getExtra: () => extra,
    hasNext: () => current < documents.length,
    next: () => (cursor.hasNext() ? documents[current++] : undefined),
    dispose: () => void (documents = []),
    [Symbol.iterator]: () => ({ next: () => ({ done: !cursor.hasNext(), value: cursor.next() }) }),
  };
  return cursor;
}

/**
 * `db._query`: text and bind variables, or an object with both; then the options, which may be
 * preceded by options for the cursor.
 * @param {any} query
 * @param {any[]} rest
 */
function runQuery(query, ...rest) {
  const whole = typeof query?.query === 'string';
  const text = whole ? query.query : (query?.toAQL?.() ?? query);
  if (typeof text !== 'string') throw arangoError('ERROR_BAD_PARAMETER', 'expecting a query string');
  const bindVars = (whole ? query.bindVars : rest.shift()) ?? {};
  const { count, batchSize, ttl, cache, memoryLimit, ...options } = { ...query.options, ...rest[0], ...rest[1] };
  let batch = api('POST', ['cursor'], {}, { query: text.normalize('NFC'), bindVars, memoryLimit, options });
  let rows = batch.result;
  while (batch.hasMore) {
    batch = api('POST', ['cursor', batch.id]);
    rows = rows.concat(batch.result);
  }
  return arrayCursor(rows, batch.extra);
}

/** The template that each query was made from, so that it can be nested in another. */
const templates = new WeakMap();

/**
 * @param {readonly string[]} strings
 * @param {any[]} values
 */
function aql(strings, ...values) {
  /** @type {Record<string, unknown>} */
  const bindVars = {};
  /** @type {unknown[]} */
  const bound = [];
  /** @type {(template: {strings: readonly string[], values: any[]}) => string} */
  const render = (template) =>
    template.strings.map((text, i) => (i === 0 ? text : place(template.values[i - 1]) + text)).join('');
  /** @param {any} value */
  const place = (value) => {
    if (value === undefined) return '';
    if (templates.has(value)) return render(templates.get(value));
    if (typeof value?.toAQL === 'function') return value.toAQL();
    if (!bound.includes(value)) bound.push(value);
    const isCollection = Boolean(value?.isArangoCollection);
    const name = `${isCollection ? '@' : ''}value${bound.indexOf(value)}`;
    bindVars[name] = isCollection ? value.name() : value;
    return `@${name}`;
  };
  const query = { query: render({ strings, values }), bindVars };
  templates.set(query, { strings, values });
  return query;
}

/** @param {unknown} text */
aql.literal = (text) => ({ toAQL: () => (text === undefined ? '' : String(text)) });

/** @param {unknown[]} values */
aql.join = (values, separator = ' ') => aql([...values.map((_, i) => (i === 0 ? '' : separator)), ''], ...values);

/**
 * The `query` tag, used directly or called with options first.
 * @param {any} first
 * @param {any[]} values
 */
function query(first, ...values) {
  return Array.isArray(first)
    ? runQuery(aql(first, ...values))
    : (/** @type {string[]} */ strings, /** @type {any[]} */ ...rest) => runQuery(aql(strings, ...rest), first);
}

module.exports = { arrayCursor, runQuery, aql, query };
