'use strict';

/** @typedef {{id: string, edge_collections: string[]}} Params */

const REMOVE_EDGES = 'FOR e IN @@edges FILTER e._from == @id OR e._to == @id REMOVE e IN @@edges';

module.exports = {
  /** @param {Params} params */
  collections: ({ id, edge_collections }) => ({ write: [id.split('/')[0], ...edge_collections] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { id, edge_collections }) {
    db._remove(id);
    let edgesDeleted = 0;
    for (const edges of edge_collections) {
      edgesDeleted += db._query(REMOVE_EDGES, { '@edges': edges, id }).getExtra().stats.writesExecuted;
    }
    return { deleted: id, edges_deleted: edgesDeleted };
  },
};
