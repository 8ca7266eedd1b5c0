'use strict';

const { errors } = require('@arangodb');

/** @typedef {import('../../foxx-service/edges').Edges} Edges */
/** @typedef {{keep: string, duplicate: string, edge_collections?: string[]}} Params */

const FILL_IN = `
  FOR duplicate IN @@duplicates FILTER duplicate._key == @duplicateKey
    FOR kept IN @@kept FILTER kept._key == @keptKey
      LET gained = UNSET(duplicate, ATTRIBUTES(kept))
      LET differing = (FOR name IN ATTRIBUTES(duplicate, true) FILTER HAS(kept, name) AND kept[name] != duplicate[name] RETURN name)
      UPDATE kept WITH gained IN @@kept
      RETURN {_rev: duplicate._rev, gained: ATTRIBUTES(gained, false, true), dropped: JSON_STRINGIFY(KEEP(duplicate, differing))}`;

const REMOVE_BETWEEN = `
  FOR e IN @@edges FILTER (e._from == @keep AND e._to == @duplicate) OR (e._from == @duplicate AND e._to == @keep)
    REMOVE e IN @@edges
    RETURN OLD._id`;

const REDIRECT = `
  FOR e IN @@edges FILTER e._from == @duplicate OR e._to == @duplicate
    UPDATE e WITH {_from: e._from == @duplicate ? @keep : e._from, _to: e._to == @duplicate ? @keep : e._to} IN @@edges`;

module.exports = {
  /** @type {(params: Params, edges: Edges) => object} */
  collections: ({ keep, duplicate, edge_collections }, edges) => ({
    write: [keep.split('/')[0], duplicate.split('/')[0], ...(edge_collections || edges.dependingOn([duplicate.normalize()]))],
  }),

  /** @type {(db: ArangoDB.Database, params: Params, edges: Edges) => object} */
  run(db, params, edges) {
    const [keep, duplicate] = [params.keep.normalize(), params.duplicate.normalize()];
    if (keep === duplicate) throw new Error('A vertex cannot be merged into itself.');
    const [kept, keptKey] = keep.split('/');
    const [duplicates, duplicateKey] = duplicate.split('/');
    const [merged] = db._query(FILL_IN, { '@kept': kept, keptKey, '@duplicates': duplicates, duplicateKey }).toArray();
    if (!merged) {
      const errorMessage = `${db._exists(keep) ? duplicate : keep} does not exist.`;
      throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage };
    }
    db._remove({ _id: duplicate, _rev: merged._rev });

    /** @type {string[]} */
    const between = [];
    let edgesMoved = 0;
    for (const collection of edges.holding([duplicate], params.edge_collections)) {
      const bindVars = { '@edges': collection, keep, duplicate };
      between.push(...db._query(REMOVE_BETWEEN, bindVars).toArray());
      edgesMoved += db._query(REDIRECT, bindVars).getExtra().stats.writesExecuted;
    }
    const edgesDeleted = between.length + edges.remove(between, params.edge_collections);
    if (!db._exists(keep)) throw new Error(`${keep} depends on an edge between the two, and would go with it.`);
    return {
      fields_gained: merged.gained,
      values_dropped: { $json: merged.dropped },
      edges_moved: edgesMoved,
      edges_deleted: edgesDeleted,
    };
  },
};
