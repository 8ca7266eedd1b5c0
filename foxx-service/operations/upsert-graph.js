'use strict';
// Matches or creates one vertex, or two and the edge between them. A document that would stay as it
// is is not written, so a repeated call conflicts with nobody. Names and values are ASCII JSON text,
// which only AQL parses.

const { errors } = require('@arangodb');

/**
 * @typedef {{path: string[], value: string}} Equality
 *
 * @typedef {object} Element
 * @property {string} argument where the caller gave its search, for messages
 * @property {string} collection
 * @property {Equality[]} search
 * @property {string} document what is inserted if nothing matches
 * @property {string} patch what is merged into a match
 *
 * @typedef {{vertices: Element[], edge?: Element, exclusive: string[]}} Params
 * @typedef {{_id: string, _key: string, _rev: string}} Identity
 */

const DOCUMENT = 'JSON_PARSE(NOOPT(@document))';
const IDENTITY = 'KEEP(NEW, "_id", "_key", "_rev")';

const INSERT = `
  INSERT MERGE(${DOCUMENT}, JSON_PARSE(@ends)) INTO @@collection
  RETURN {identity: ${IDENTITY}, change: {"$json": JSON_STRINGIFY({old: null, new: NEW})}}`;

const UPDATE = `
  UPDATE @selector WITH ${DOCUMENT} IN @@collection OPTIONS {ignoreRevs: false}
  RETURN {identity: ${IDENTITY}, change: {"$json": JSON_STRINGIFY({old: OLD, new: NEW})}}`;

/**
 * At most two matches. AQL's == takes a null for a missing value, so the lengths are compared too.
 * @param {ArangoDB.Database} db
 * @param {Element} element
 * @param {Equality[]} search
 * @returns {{identity: Identity, differs: boolean}[]}
 */
function find(db, { collection, patch }, search) {
  /** @type {Record<string, string>} */
  const bindVars = {};
  /** @param {string} json */
  const bound = (json) => {
    const name = `value${Object.keys(bindVars).length}`;
    bindVars[name] = json;
    return `JSON_PARSE(@${name})`;
  };
  const filters = search.map(({ path, value }) => `FILTER d${path.map((name) => `[${bound(name)}]`).join('')} == ${bound(value)}`);
  const query = `
    FOR d IN @@collection ${filters.join(' ')} LIMIT 2
      LET stored = UNSET(d, "_id")
      LET merged = MERGE_RECURSIVE(stored, ${DOCUMENT})
      RETURN {
        identity: KEEP(d, "_id", "_key", "_rev"),
        differs: merged != stored OR LENGTH(JSON_STRINGIFY(merged)) != LENGTH(JSON_STRINGIFY(stored))
      }`;
  return db._query(query, { ...bindVars, '@collection': collection, document: patch }).toArray();
}

/**
 * @param {ArangoDB.Database} db
 * @param {Element} element
 * @param {Record<string, string>} ends an edge's `_from` and `_to`
 * @param {object[]} changes receives what is written
 * @returns {Identity & {outcome: string}}
 */
function upsert(db, element, ends, changes) {
  /** @type {(outcome: string, query: string, bindVars: object) => Identity & {outcome: string}} */
  function write(outcome, query, bindVars) {
    const [{ identity, change }] = db._query(query, { '@collection': element.collection, ...bindVars }).toArray();
    changes.push(change);
    return { outcome, ...identity };
  }

  const sameEnds = Object.entries(ends).map(([name, id]) => ({ path: [JSON.stringify(name)], value: JSON.stringify(id) }));
  const [match, another] = find(db, element, [...sameEnds, ...element.search]);
  if (another) {
    const ids = `${match.identity._id} and ${another.identity._id}`;
    const message = `More than one document matches, such as ${ids}. Add a field to ${element.argument} that tells them apart.`;
    throw Object.assign(new Error(message), { errorNum: errors.ERROR_BAD_PARAMETER.code });
  }
  if (!match) return write('created', INSERT, { document: element.document, ends: JSON.stringify(ends) });
  const { _key, _rev } = match.identity;
  return match.differs
    ? write('updated', UPDATE, { document: element.patch, selector: { _key, _rev } })
    : { outcome: 'unchanged', ...match.identity };
}

/** @type {import('../runner').Script} */
module.exports = {
  /** @param {Params} params */
  collections({ vertices, edge, exclusive }) {
    const written = [...vertices, ...(edge ? [edge] : [])].map((element) => element.collection);
    return { write: written.filter((name) => !exclusive.includes(name)), exclusive };
  },

  /** @param {Params} params */
  run(db, params) {
    /** @type {object[]} */
    const changes = [];
    const vertices = params.vertices.map((vertex) => upsert(db, vertex, {}, changes));
    const edge = params.edge && upsert(db, params.edge, { _from: vertices[0]._id, _to: vertices[1]._id }, changes);
    return { vertices, edge, $changes: changes };
  },
};
