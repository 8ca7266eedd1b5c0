'use strict';
// Applies a list of document writes in order. Every value of a step is ASCII JSON text, which only
// AQL parses; in it, {"$step_id":2} or {"$step_key":2} stands for the document of that earlier step.

const { errors } = require('@arangodb');

/**
 * @typedef {object} Step
 * @property {'insert' | 'update' | 'replace' | 'upsert' | 'remove'} action
 * @property {string} collection
 * @property {string} [key]
 * @property {string} [revision] what the document's `_rev` must be
 * @property {string} document
 * @property {string} patch what an upsert merges into its match
 * @property {{path: string[], value: string}[]} search what an upsert's match has
 *
 * @typedef {{_id: string, _key: string, _rev: string}} Identity
 * @typedef {{identity: Identity, oldRevision: string | null, change: string | null}} Written
 */

// Inside a JSON string these quotes would be escaped, so this matches no user's text.
const REFERENCE = /\{"\$step(_id|_key)":(\d+)\}/g;

const SELECTOR = 'MERGE({_key: JSON_PARSE(@key)}, @condition)';
const DOCUMENT = 'JSON_PARSE(NOOPT(@document))';
const CHECKED = 'IN @@collection OPTIONS {ignoreRevs: false}';

// The report must leave the result within its limit, so larger documents are only named in it.
const REPORT_BYTES = 3000000;

/** @type {(before: 'OLD' | 'null', after: 'NEW' | 'null') => string} */
const returning = (before, after) => `
  LET change = JSON_STRINGIFY({old: ${before}, new: ${after}})
  RETURN {
    identity: KEEP(${after === 'NEW' ? after : before}, "_id", "_key", "_rev"),
    oldRevision: ${before === 'OLD' ? 'OLD._rev' : before},
    change: LENGTH(change) <= @room ? change : null
  }`;

const WRITES = {
  insert: `INSERT ${DOCUMENT} INTO @@collection ${returning('null', 'NEW')}`,
  update: `UPDATE ${SELECTOR} WITH ${DOCUMENT} ${CHECKED} ${returning('OLD', 'NEW')}`,
  replace: `REPLACE ${SELECTOR} WITH ${DOCUMENT} ${CHECKED} ${returning('OLD', 'NEW')}`,
  remove: `REMOVE ${SELECTOR} ${CHECKED} ${returning('OLD', 'null')}`,
};

/** Each write's document before and after, from which the sidecar previews and undoes the list. */
class Report {
  constructor() {
    /** @type {object[]} */
    this.changes = [];
    this.room = REPORT_BYTES;
  }

  /** @param {Written} written @param {boolean} removed */
  add({ identity, oldRevision, change }, removed) {
    // In the result, a character beyond ASCII takes six bytes.
    const bytes = change ? JSON.stringify(change).replace(/[\u007f-\uffff]/g, '......').length : Infinity;
    if (bytes <= this.room) {
      this.room -= bytes;
      this.changes.push({ $json: change });
      return;
    }
    const { _id, _rev } = identity;
    this.changes.push({ old: oldRevision && { _id, _rev: oldRevision }, new: removed ? null : { _id, _rev }, cut: true });
  }
}

/** @type {(error: {code: number}, errorMessage: string, details?: object) => object} */
const refusal = (error, errorMessage, details) => ({ errorNum: error.code, errorMessage, details });

/**
 * @param {ArangoDB.Database} db
 * @param {Step} step
 * @param {Identity[]} earlier
 * @param {Report} report
 */
function apply(db, step, earlier, report) {
  /** @param {string} json */
  const resolved = (json) =>
    json.replace(REFERENCE, (_, /** @type {'_id' | '_key'} */ field, index) => JSON.stringify(earlier[index][field]));

  /** @type {<Row = Identity>(query: string, bindVars: object) => Row[]} */
  const run = (query, bindVars) => db._query(query, { '@collection': step.collection, ...bindVars }).toArray();

  /** At most two documents that have these values. @param {Step['search']} search */
  function find(search) {
    /** @type {Record<string, string>} */
    const bindVars = {};
    /** @param {string} json */
    const bound = (json) => {
      const name = `value${Object.keys(bindVars).length}`;
      bindVars[name] = resolved(json);
      return `JSON_PARSE(@${name})`;
    };
    const filters = search.map(({ path, value }) => `FILTER d${path.map((name) => `[${bound(name)}]`).join('')} == ${bound(value)}`);
    return run(`FOR d IN @@collection ${filters.join(' ')} LIMIT 2 RETURN KEEP(d, "_key", "_rev")`, bindVars);
  }

  /** Checked before the write, whose error 1200 could as well be a passing conflict. @param {Identity} [found] */
  function requireRevision(found) {
    if (step.revision && found && found._rev !== step.revision) {
      const message = `the document has revision ${found._rev}, not the expected one; read it again`;
      throw refusal(errors.ERROR_ARANGO_CONFLICT, message, { stale_revision: true, current_rev: found._rev });
    }
  }

  /** @type {(action: keyof typeof WRITES, key?: string, _rev?: string, document?: string) => Identity & {action: string}} */
  function write(action, key, _rev, document) {
    const selector = key ? { key: resolved(key), condition: _rev ? { _rev } : {} } : {};
    /** @type {Written[]} */
    const [written] = run(WRITES[action], { ...selector, ...(document ? { document: resolved(document) } : {}), room: report.room });
    report.add(written, action === 'remove');
    return { action, ...written.identity };
  }

  if (step.action !== 'upsert') {
    if (step.revision && step.key) requireRevision(find([{ path: ['"_key"'], value: step.key }])[0]);
    return write(step.action, step.key, step.revision, step.document);
  }
  const [match, another] = find(step.search);
  if (another) throw refusal(errors.ERROR_BAD_PARAMETER, 'search_fields matches more than one document');
  if (!match && step.revision) throw refusal(errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND, 'document not found');
  requireRevision(match);
  return match
    ? write('update', JSON.stringify(match._key), match._rev, step.patch)
    : write('insert', undefined, undefined, step.document);
}

/** @type {import('../runner').Script} */
module.exports = {
  /** @param {{steps: Step[]}} params */
  collections: ({ steps }) => ({ write: steps.map((step) => step.collection) }),

  /** @param {{steps: Step[]}} params */
  run(db, params) {
    /** @type {Identity[]} */
    const done = [];
    const report = new Report();
    for (const step of params.steps) {
      try {
        done.push(apply(db, step, done, report));
      } catch (thrown) {
        const { errorNum, errorMessage, details } = Object(thrown);
        if (!errorNum) throw thrown;
        const message = `changes[${done.length}] (${step.action} in ${step.collection}) failed: ${errorMessage || Object(thrown).message}`;
        throw refusal({ code: errorNum }, message, { ...details, index: done.length });
      }
    }
    return { results: done, $changes: report.changes };
  },
};
