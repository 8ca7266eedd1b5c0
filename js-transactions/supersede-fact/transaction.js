'use strict';

const { errors } = require('@arangodb');

/** @typedef {{id: string, fact: string, at?: string}} Params */

const CURRENT = `
  FOR d IN @@facts FILTER d._key == @key
    LET at = @at == null ? DATE_ISO8601(DATE_NOW()) : IS_DATESTRING(@at) ? DATE_ISO8601(@at) : null
    RETURN {
      _rev: d._rev,
      ends: KEEP(d, "_from", "_to"),
      at,
      ended: d.superseded_by != null OR d.valid_to != null,
      successor: d.superseded_by,
      startsLater: at != null AND IS_DATESTRING(d.valid_from) AND DATE_TIMESTAMP(d.valid_from) > DATE_TIMESTAMP(at)
    }`;

const INSERT = `
  INSERT MERGE(@ends, UNSET(JSON_PARSE(NOOPT(@fact)), "_id", "_rev", "superseded_by"), @history) INTO @@facts
    RETURN NEW._id`;

module.exports = {
  /** @param {Params} params */
  collections: ({ id }) => ({ write: id.split('/')[0] }),

  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  run(db, { id, fact, at }) {
    const [facts, key] = id.split('/');
    const [old] = db._query(CURRENT, { '@facts': facts, key, at: at || null }).toArray();
    if (!old) throw { errorNum: errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND.code, errorMessage: `${id} does not exist.` };
    if (old.ended) throw new Error(`${id} is no longer current${old.successor ? `: ${old.successor} superseded it` : ''}.`);
    if (old.at === null) throw new Error('The parameter at must be an ISO 8601 time, such as 2026-03-01T09:00:00Z.');
    if (old.startsLater) throw new Error(`${id} was not yet valid at ${old.at}.`);

    const history = { valid_from: old.at, valid_to: null, supersedes: id };
    const [successor] = db._query(INSERT, { '@facts': facts, ends: old.ends, fact, history }).toArray();
    db._update({ _id: id, _rev: old._rev }, { valid_to: old.at, superseded_by: successor });
    return { id: successor, valid_from: old.at };
  },
};
