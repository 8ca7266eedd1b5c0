'use strict';

const { errors } = require('@arangodb');

/** @typedef {{from: string, to: string, keys: string[], edge_collections: string[]}} Params */

const COPY = `
  FOR d IN @@from FILTER d._key IN @keys
    INSERT UNSET(d, "_id", "_rev") INTO @@to
    RETURN {_key: d._key, _rev: d._rev}`;

const FOLLOW = `
  FOR e IN @@edges FILTER e._from IN @oldIds OR e._to IN @oldIds
    UPDATE e WITH {_from: TRANSLATE(e._from, @newIds), _to: TRANSLATE(e._to, @newIds)} IN @@edges`;

module.exports = {
  /** @param {Params} params */
  collections: ({ from, to, edge_collections }) => ({ write: [from, to, ...edge_collections] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { from, to, keys, edge_collections }) {
    if (from.normalize() === to.normalize()) throw new Error('The source and the target are the same collection.');
    const copied = db._query(COPY, { '@from': from, '@to': to, keys }).toArray();
    const found = new Set(copied.map((document) => document._key));
    const missing = keys.find((key) => !found.has(key));
    if (missing !== undefined) {
      throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage: `${from}/${missing} does not exist.` };
    }
    db._query('FOR d IN @copied REMOVE d IN @@from OPTIONS {ignoreRevs: false}', { '@from': from, copied });

    const newIds = Object.fromEntries(keys.map((key) => [`${from}/${key}`, `${to}/${key}`]));
    let edgesUpdated = 0;
    for (const edges of edge_collections) {
      const cursor = db._query(FOLLOW, { '@edges': edges, oldIds: Object.keys(newIds), newIds });
      edgesUpdated += cursor.getExtra().stats.writesExecuted;
    }
    return { moved: copied.length, edges_updated: edgesUpdated };
  },
};
