'use strict';

const { errors } = require('@arangodb');

/** @typedef {import('../../foxx-service/edges').Edges} Edges */
/** @typedef {{from: string, to: string, keys: string[], edge_collections?: string[]}} Params */

const COPY = `
  FOR d IN @@from FILTER d._key IN @keys
    INSERT UNSET(d, "_id", "_rev") INTO @@to
    RETURN {_key: d._key, _rev: d._rev}`;

const FOLLOW = `
  FOR e IN @@edges FILTER e._from IN @oldIds OR e._to IN @oldIds
    UPDATE e WITH {_from: TRANSLATE(e._from, @newIds), _to: TRANSLATE(e._to, @newIds)} IN @@edges`;

/** @param {Params} params */
const oldIdsOf = ({ from, keys }) => keys.map((key) => `${from.normalize()}/${key}`);

module.exports = {
  /** @type {(params: Params, edges: Edges) => object} */
  collections: (params, edges) => ({
    write: [params.from, params.to, ...(params.edge_collections || edges.holding(oldIdsOf(params)))],
  }),

  /** @type {(db: ArangoDB.Database, params: Params, edges: Edges) => object} */
  run(db, params, edges) {
    const { keys, edge_collections } = params;
    const [from, to] = [params.from.normalize(), params.to.normalize()];
    if (from === to) throw new Error('The source and the target are the same collection.');
    const copied = db._query(COPY, { '@from': from, '@to': to, keys }).toArray();
    const found = new Set(copied.map((document) => document._key));
    const missing = keys.find((key) => !found.has(key));
    if (missing !== undefined) {
      throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage: `${from}/${missing} does not exist.` };
    }
    db._query('FOR d IN @copied REMOVE d IN @@from OPTIONS {ignoreRevs: false}', { '@from': from, copied });

    const oldIds = oldIdsOf(params);
    const newIds = Object.fromEntries(keys.map((key, index) => [oldIds[index], `${to}/${key}`]));
    let edgesUpdated = 0;
    // Moved edges that point at moved documents are in the target by now.
    for (const collection of edges.holding(oldIds, edge_collections && [...edge_collections, to])) {
      const cursor = db._query(FOLLOW, { '@edges': collection, oldIds, newIds });
      edgesUpdated += cursor.getExtra().stats.writesExecuted;
    }
    return { moved: copied.length, edges_updated: edgesUpdated };
  },
};
