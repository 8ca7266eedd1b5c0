'use strict';
// AQL and JavaScript both add in doubles, which lose cents and the low digits of large balances.
// So the numbers are read as text and added as integers of their smallest decimal place.

const { errors } = require('@arangodb');

/** @typedef {{from: string, to: string, amount: string, field: string}} Params */

const LARGEST_INTEGER = 2n ** 63n - 1n;
const EXACT_DECIMAL_DIGITS = 15;

/** @param {string} text a JSON number */
function decimal(text) {
  const [mantissa, exponent = '0'] = text.trim().toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), places: fraction.length - Number(exponent) };
}

/**
 * @param {bigint} units
 * @param {number} places
 * @returns {string} a JSON number that ArangoDB stores without loss
 */
function storable(units, places) {
  if (places > 0 && units % 10n === 0n) return storable(units / 10n, places - 1);
  const size = units < 0n ? -units : units;
  if (places === 0 ? size > LARGEST_INTEGER : String(size).length > EXACT_DECIMAL_DIGITS) {
    throw new Error('A new balance would have more digits than ArangoDB stores exactly.');
  }
  if (places === 0) return String(units);
  const digits = String(size).padStart(places + 1, '0');
  // Without the space, JSON_PARSE would read 0.3 as 0.30000000000000004.
  return `${units < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)} `;
}

/** @type {(db: ArangoDB.Database, id: string, field: string) => {_rev: string, balance: string}} */
function account(db, id, field) {
  const [collection, key] = id.split('/');
  const [found] = db
    ._query(
      `FOR d IN @@collection FILTER d._key == @key
         LET balance = d[JSON_PARSE(@field)]
         RETURN {_rev: d._rev, balance: IS_NUMBER(balance) ? JSON_STRINGIFY(balance) : null}`,
      { '@collection': collection, key, field },
    )
    .toArray();
  if (!found) throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage: `${id} does not exist.` };
  if (found.balance === null) throw new Error(`${id} has no number in ${field}.`);
  return found;
}

/** @type {(db: ArangoDB.Database, id: string, _rev: string, field: string, balance: string) => object} */
function store(db, id, _rev, field, balance) {
  const [collection, _key] = id.split('/');
  db._query(
    'UPDATE @selector WITH {[JSON_PARSE(@field)]: JSON_PARSE(@balance)} IN @@collection OPTIONS {ignoreRevs: false}',
    { '@collection': collection, selector: { _key, _rev }, field, balance },
  );
  return { $json: balance };
}

module.exports = {
  /** @param {Params} params */
  collections: ({ from, to }) => ({ write: [from.split('/')[0], to.split('/')[0]] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { from, to, amount, field }) {
    if (from.normalize() === to.normalize()) throw new Error('A document cannot transfer to itself.');
    const payer = account(db, from, field);
    const receiver = account(db, to, field);
    const numbers = [payer.balance, receiver.balance, amount].map(decimal);
    const places = Math.max(0, ...numbers.map((number) => number.places));
    const [available, held, moved] = numbers.map((number) => number.digits * 10n ** BigInt(places - number.places));
    if (available < moved) throw new Error(`${from} has ${payer.balance}, which does not cover ${amount.trim()}.`);
    return {
      from_balance: store(db, from, payer._rev, field, storable(available - moved, places)),
      to_balance: store(db, to, receiver._rev, field, storable(held + moved, places)),
    };
  },
};
