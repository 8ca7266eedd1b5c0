'use strict';

const { call } = require('./sidecar');

/** A query's rows. All are fetched at once, since an open cursor would block its transaction. */
class Cursor {
  #rows;
  #extra;
  #position = 0;

  /** @param {{rows: any[], extra?: object}} result */
  constructor({ rows, extra = {} }) {
    this.#rows = rows;
    this.#extra = extra;
  }

  hasNext() {
    return this.#position < this.#rows.length;
  }

  next() {
    return this.hasNext() ? this.#rows[this.#position++] : undefined;
  }

  toArray() {
    return this.#rows.slice();
  }

  count() {
    return this.#rows.length;
  }

  getExtra() {
    return this.#extra;
  }

  dispose() {
    this.#rows = [];
  }

  *[Symbol.iterator]() {
    while (this.hasNext()) yield this.next();
  }
}

/**
 * @param {any[]} args a query object and options, or a text, bind variables and options
 */
function runQuery(...args) {
  const [first, ...rest] = args;
  const [query, bindVars, ...options] =
    typeof first === 'string' ? args : [first?.query ?? first?.toAQL?.(), first?.bindVars, first?.options, ...rest];
  return new Cursor(call('query', { query, bindVars: bindVars ?? {}, options: Object.assign({}, ...options) }));
}

/** What `all` and `byExample` give: it runs when it is first read, so that it can be narrowed before. */
class Selection {
  #loop;
  #bindVars;
  #skipped = 0;
  #most = Number.MAX_SAFE_INTEGER;
  /** @type {Cursor | undefined} */
  #cursor;

  /**
   * @param {string} loop AQL that binds each document to `d`
   * @param {object} bindVars
   */
  constructor(loop, bindVars) {
    this.#loop = loop;
    this.#bindVars = bindVars;
  }

  /** @param {number} count */
  skip(count) {
    this.#skipped += count;
    this.#most = Math.max(0, this.#most - count);
    return this;
  }

  /** @param {number} count */
  limit(count) {
    this.#most = Math.min(this.#most, count);
    return this;
  }

  execute() {
    const window = { skipped: this.#skipped, most: this.#most };
    return (this.#cursor ??= runQuery(`${this.#loop} LIMIT @skipped, @most RETURN d`, { ...this.#bindVars, ...window }));
  }

  hasNext() {
    return this.execute().hasNext();
  }

  next() {
    return this.execute().next();
  }

  toArray() {
    return this.execute().toArray();
  }

  count() {
    return this.execute().count();
  }

  dispose() {
    this.#cursor?.dispose();
  }

  [Symbol.iterator]() {
    return this.execute()[Symbol.iterator]();
  }
}

module.exports = { Selection, runQuery };
