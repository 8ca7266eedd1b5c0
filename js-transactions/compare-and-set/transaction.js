'use strict';

const { errors } = require('@arangodb');

/** @typedef {{id: string, field: string, expected: string, value: string}} Params */

/**
 * A dot would be a path in a filter, so here too it is part of the name only after a backslash.
 * @param {string} field JSON text, as is the result, so each backslash is doubled
 */
function storedName(field) {
  if (!field.includes('.')) return field;
  return field.replace(/\\\\(\.|\\\\)|\\.|\./g, (found, escaped) => {
    if (found !== '.') return escaped || found;
    throw new Error(
      `The field ${field} could mean two things. For a nested field, compare and set the top-level object that holds it. ` +
        'For a name with a dot in it, put a backslash before the dot.',
    );
  });
}

module.exports = {
  /** @param {Params} params */
  collections: ({ id }) => ({ write: id.split('/')[0] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { id, field: given, expected, value }) {
    const field = storedName(given);
    const [collection, _key] = id.split('/');
    // To AQL, [1] == [1, null] and {} == {a: null}, so the lengths of the texts are compared too.
    const [found] = db
      ._query(
        `FOR d IN @@collection FILTER d._key == @key
           LET held = d[JSON_PARSE(@field)]
           LET text = JSON_STRINGIFY(held)
           LET expected = JSON_PARSE(NOOPT(@expected))
           LET isScalar = !IS_ARRAY(held) AND !IS_OBJECT(held)
           RETURN {_rev: d._rev, text, matches: held == expected AND (isScalar OR LENGTH(text) == LENGTH(JSON_STRINGIFY(expected)))}`,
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
