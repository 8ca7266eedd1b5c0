'use strict';
// Finds the edges at documents, for a transaction that must leave none dangling.
//
// It looks in every edge collection, since an edge need not be in a named graph, and an edge can itself be
// the end of another. ArangoDB has no foreign keys, so it cannot stop a later writer from adding one.

const AT = 'FOR e IN @@edges FILTER e._from IN @ids OR e._to IN @ids';

/**
 * @param {ArangoDB.Database} db
 * @param {() => string[]} edgeCollections all of them; it throws if the caller cannot be given all
 */
function edgeFinder(db, edgeCollections) {
  /** @type {(edges: string, rest: string, ids: string[]) => ArangoDB.Cursor} */
  const query = (edges, rest, ids) => db._query(`${AT} ${rest}`, { '@edges': edges, ids });

  /**
   * The collections that hold an edge at one of these documents.
   * @param {string[]} ids
   * @param {string[]} [allowed] if given, an edge in any other collection is an error
   */
  function holding(ids, allowed) {
    const names = edgeCollections().filter((name) => query(name, 'LIMIT 1 RETURN 1', ids).hasNext());
    const others = names.filter((name) => allowed && !allowed.includes(name));
    if (others.length > 0) {
      throw new Error(`Edges in ${others.join(', ')} would be left dangling. Add to edge_collections, or leave it out.`);
    }
    return names;
  }

  /** These ids, and those of the edges at them, of the edges at those, and so on. @param {string[]} ids */
  function withDependents(ids) {
    const all = new Set(ids);
    for (let latest = ids; latest.length > 0; ) {
      const found = edgeCollections().flatMap((name) => query(name, 'RETURN e._id', latest).toArray());
      latest = found.filter((id) => !all.has(id));
      latest.forEach((id) => all.add(id));
    }
    return [...all];
  }

  return {
    holding,
    /** The collections that `remove` would write. @param {string[]} ids */
    dependingOn: (ids) => holding(withDependents(ids)),
    /**
     * Removes every edge that depends on these documents, and gives their number.
     * @param {string[]} ids
     * @param {string[]} [allowed]
     */
    remove(ids, allowed) {
      const doomed = withDependents(ids);
      return holding(doomed, allowed)
        .map((name) => query(name, 'REMOVE e IN @@edges', doomed).getExtra().stats.writesExecuted)
        .reduce((sum, count) => sum + count, 0);
    },
  };
}

/** @typedef {ReturnType<typeof edgeFinder>} Edges */

module.exports = { edgeFinder };
