'use strict';

const { errors } = require('@arangodb');

/** @typedef {{id: string, field: string, expected: string, value: string}} Params */

module.exports = {
  /** @param {Params} params */
  collections: ({ id }) => ({ write: id.split('/')[0] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { id, field, expected, value }) {
    const [collection, _key] = id.split('/');
    const [found] = db
      ._query(
        `FOR d IN @@collection FILTER d._key == @key
           LET held = d[JSON_PARSE(@field)]
           RETURN {_rev: d._rev, matches: held == JSON_PARSE(@expected), text: JSON_STRINGIFY(held)}`,
        { '@collection': collection, key: _key, field, expected },
      )
      .toArray();
    if (!found) throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage: `${id} does not exist.` };
    if (!found.matches) return { set: false, value: { $json: found.text }, _rev: found._rev };

    const [_rev] = db
      ._query(
        `UPDATE @selector WITH {[JSON_PARSE(@field)]: JSON_PARSE(NOOPT(@value))} IN @@collection
           OPTIONS {ignoreRevs: false, mergeObjects: false}
           RETURN NEW._rev`,
        { '@collection': collection, selector: { _key, _rev: found._rev }, field, value },
      )
      .toArray();
    return { set: true, value: { $json: value }, _rev };
  },
};
