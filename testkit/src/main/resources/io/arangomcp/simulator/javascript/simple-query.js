'use strict';
// What `all` and `byExample` give, after ArangoDB's simple-query.js and simple-query-common.js.

const { arrayCursor, runQuery } = require('./aql');
const { arangoError } = require('./errors');

/** Values are pasted in as JSON, so undefined is read as the name of a collection. A limit of 0 is none. */
function fetchMatches(collection, example, skip, limit) {
  if (typeof example !== 'object' || example === null || Array.isArray(example)) {
    throw arangoError('ERROR_ARANGO_DOCUMENT_TYPE_INVALID', `invalid document type '${typeof example}'`);
  }
  const clauses = Object.entries(example).map(([name, value]) => {
    const path = name.replaceAll('`', '').replaceAll('.', '`.`');
    return `FILTER doc.\`${path}\` == ${JSON.stringify(value)}`;
  });
  if (skip > 0 || limit > 0) {
    clauses.push(`LIMIT ${Math.max(0, parseInt(skip, 10))}, ${limit <= 0 ? 99999999999 : parseInt(limit, 10)}`);
  }
  return runQuery(`FOR doc IN @@collection ${clauses.join(' ')} RETURN doc`, { '@collection': collection.name() }).toArray();
}

/** `skip` and `limit` leave it as it is, and give another. */
class SimpleQuery {
  #source;
  #window;
  #execution = null;

  /** @param source a collection; or the documents, once a skip has followed a limit */
  constructor(source, example, window = { skip: 0, limit: null }) {
    this.#source = { source, example };
    this.#window = window;
  }

  #with(changes) {
    if (this.#execution) throw 'query is already executing';
    return new SimpleQuery(this.#source.source, this.#source.example, { ...this.#window, ...changes });
  }

  limit(limit) {
    if (limit < 0) throw arangoError('ERROR_BAD_PARAMETER', 'limit must be non-negative');
    const old = this.#window.limit;
    return this.#with({ limit: old === null || limit < old ? limit : old });
  }

  skip(given) {
    const skip = given ?? 0;
    if (this.#window.limit === null) return this.#with({ skip: this.#window.skip + skip });
    return new SimpleQuery(this.#with({}).toArray(), null, { skip, limit: null });
  }

  #cursor() {
    const { source, example } = this.#source;
    const { skip, limit } = this.#window;
    this.#execution ??= arrayCursor(
      Array.isArray(source) ? source.slice(skip).slice(0, limit ?? Infinity) : fetchMatches(source, example, skip, limit),
    );
    return this.#execution;
  }

  execute = () => void this.#cursor();
  count = () => this.#cursor().count();
  hasNext = () => this.#cursor().hasNext();
  next = () => this.#cursor().next();

  /** Unlike a query's cursor, it gives what is left, and uses that up. */
  toArray() {
    return [...this];
  }

  dispose() {
    this.#execution = null;
  }

  *[Symbol.iterator]() {
    yield* this.#cursor();
  }
}

module.exports = { SimpleQuery };
