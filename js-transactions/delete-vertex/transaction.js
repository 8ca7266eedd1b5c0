'use strict';

/** @typedef {import('../../foxx-service/edges').Edges} Edges */
/** @typedef {{id: string, edge_collections?: string[]}} Params */

module.exports = {
  /** @type {(params: Params, edges: Edges) => object} */
  collections: ({ id, edge_collections }, edges) => ({
    write: [id.split('/')[0], ...(edge_collections || edges.dependingOn([id.normalize()]))],
  }),

  /** @type {(db: ArangoDB.Database, params: Params, edges: Edges) => object} */
  run(db, { id, edge_collections }, edges) {
    const { _id } = db._remove(id);
    return { deleted: id, edges_deleted: edges.remove([_id], edge_collections) };
  },
};
