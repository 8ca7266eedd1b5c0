'use strict';
// Applies a list of document writes in order. Every value of a step is ASCII JSON text, which only
// AQL parses; in it, { "_id": 2 } or { "_key": 2 } stands for the document of that earlier step.
// An upsert whose match would stay as it is writes nothing, so a repeated call conflicts with nobody.

const { errors } = require('@arangodb');

/**
 * @typedef {object} Step
 * @property {'insert' | 'update' | 'replace' | 'upsert' | 'remove'} action
 * @property {string} collection
 * @property {string | null} key the document's, or what that of an upsert's match must be
 * @property {string | null} revision what the document's `_rev` must be
 * @property {string | null} document an upsert has none if its data contradicts its search
 * @property {string} patch what an upsert merges into its match
 * @property {{path: string[], value: string}[]} search what an upsert's match has
 * @property {string} argument where the caller gave the search, for messages
 *
 * @typedef {object} Params
 * @property {Step[]} steps
 * @property {string[]} exclusive
 * @property {'list' | 'graph' | 'document'} origin a list's errors name their step, and a lone document is given whole
 *
 * @typedef {{_id: string, _key: string, _rev: string}} Identity
 * @typedef {{action: string, unchanged?: boolean, document: Identity}} Done
 */

// A caller's values have no spaces outside their strings, and inside those these quotes would be escaped.
const REFERENCE = /\{ "(_id|_key)": (\d+) \}/g;

const SELECTOR = 'MERGE({_key: JSON_PARSE(@key)}, @condition)';
const DOCUMENT = 'JSON_PARSE(NOOPT(@document))';
const CHECKED = 'IN @@collection OPTIONS {ignoreRevs: false}';
const IDENTITY = 'KEEP(d, "_id", "_key", "_rev")';

// AQL's == takes a null for a missing value, and may round a large integer, so texts are compared too:
// of objects, whose fields come in any order, only the lengths.
const WITH_DIFFERENCE = `
  LET patch = ${DOCUMENT}
  LET stored = UNSET(d, "_id")
  LET merged = MERGE_RECURSIVE(stored, patch)
  LET respelt = ATTRIBUTES(patch)[* FILTER !IS_OBJECT(patch[CURRENT]) AND JSON_STRINGIFY(patch[CURRENT]) != JSON_STRINGIFY(d[CURRENT])]
  RETURN {
    identity: ${IDENTITY},
    differs: merged != stored OR LENGTH(respelt) > 0 OR LENGTH(JSON_STRINGIFY(merged)) != LENGTH(JSON_STRINGIFY(stored))
  }`;

const WRITES = {
  insert: `INSERT ${DOCUMENT} INTO @@collection LET d = NEW`,
  update: `UPDATE ${SELECTOR} WITH ${DOCUMENT} ${CHECKED} LET d = NEW`,
  replace: `REPLACE ${SELECTOR} WITH ${DOCUMENT} ${CHECKED} LET d = NEW`,
  remove: `REMOVE ${SELECTOR} ${CHECKED} LET d = OLD`,
};

/** @type {(error: {code: number}, errorMessage: string, details?: object) => object} */
const refusal = (error, errorMessage, details) => ({ errorNum: error.code, errorMessage, details });

/** Of an upsert that does not fit what is stored. @param {string} message */
const unfit = (message) => ({ ...refusal(errors.ERROR_BAD_PARAMETER, message), beforeWriting: true });

/**
 * @param {ArangoDB.Database} db
 * @param {Step} step
 * @param {Done[]} earlier
 * @returns {Done}
 */
function apply(db, step, earlier) {
  /** @param {string} json */
  const resolved = (json) =>
    json.replace(REFERENCE, (_, /** @type {'_id' | '_key'} */ field, index) => JSON.stringify(earlier[index].document[field]));

  /** @type {(query: string, bindVars: object) => any[]} */
  const run = (query, bindVars) => db._query(query, { '@collection': step.collection, ...bindVars }).toArray();

  /** A row for at most two documents that have these values.
   * @type {(search: Step['search'], ending: string, more?: object) => any[]} */
  function find(search, ending, more) {
    /** @type {Record<string, string>} */
    const bindVars = {};
    /** @param {string} json */
    const bound = (json) => {
      const name = `value${Object.keys(bindVars).length}`;
      bindVars[name] = resolved(json);
      return `JSON_PARSE(@${name})`;
    };
    const filters = search.map(({ path, value }) => `FILTER d${path.map((name) => `[${bound(name)}]`).join('')} == ${bound(value)}`);
    return run(`FOR d IN @@collection ${filters.join(' ')} LIMIT 2 ${ending}`, { ...bindVars, ...more });
  }

  /** Checked before the write, whose error 1200 could as well be a passing conflict. @param {Identity} [found] */
  function requireRevision(found) {
    if (step.revision && found && found._rev !== step.revision) {
      const message = `the document has revision ${found._rev}, not the expected one; read it again`;
      throw refusal(errors.ERROR_ARANGO_CONFLICT, message, { stale_revision: true, current_rev: found._rev });
    }
  }

  /** @type {(action: keyof typeof WRITES, key: string | null, _rev: string | null, document: string | null) => Done} */
  function write(action, key, _rev, document) {
    const selector = key ? { key: resolved(key), condition: _rev ? { _rev } : {} } : {};
    const [identity] = run(`${WRITES[action]} RETURN ${IDENTITY}`, { ...selector, ...(document ? { document: resolved(document) } : {}) });
    return { action, document: identity };
  }

  if (step.action !== 'upsert') {
    if (step.revision && step.key) requireRevision(find([{ path: ['"_key"'], value: step.key }], `RETURN ${IDENTITY}`)[0]);
    return write(step.action, step.key, step.revision, step.document);
  }

  /** @type {{identity: Identity, differs: boolean}[]} */
  const [match, another] = find(step.search, WITH_DIFFERENCE, { document: resolved(step.patch) });
  if (!match) {
    if (step.revision) throw refusal(errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND, `no document with that revision matches ${step.argument}`);
    if (step.document) return write('insert', null, null, step.document);
    throw unfit(`Nothing matches, and the data contradicts ${step.argument}, so each repeat of this call would insert another document.`);
  }
  const { _id, _key, _rev } = match.identity;
  if (another) {
    throw unfit(`More than one document matches, such as ${_id} and ${another.identity._id}. Add a field to ${step.argument} that tells them apart.`);
  }
  if (step.key && JSON.parse(resolved(step.key)) !== _key) {
    throw unfit(`The match is ${_id}, but the data has another _key, and a key cannot change. Leave _key out, or search by it.`);
  }
  requireRevision(match.identity);
  return match.differs
    ? write('update', JSON.stringify(_key), _rev, step.patch)
    : { action: 'update', unchanged: true, document: match.identity };
}

/** @type {(db: ArangoDB.Database, collection: string, done: Done) => object} */
function withWholeDocument(db, collection, done) {
  const query = 'FOR d IN @@collection FILTER d._key == @key RETURN {"$json": JSON_STRINGIFY(d)}';
  return { ...done, document: db._query(query, { '@collection': collection, key: done.document._key }).toArray()[0] };
}

/** @type {import('../runner').Script} */
module.exports = {
  /** @param {Params} params */
  collections: ({ steps, exclusive }) => ({
    write: steps.map((step) => step.collection).filter((name) => !exclusive.includes(name)),
    exclusive,
  }),

  /** @param {Params} params */
  run(db, params) {
    const { steps, origin } = params;
    /** @type {Done[]} */
    const done = [];
    for (const step of steps) {
      try {
        done.push(apply(db, step, done));
      } catch (thrown) {
        const { errorNum, errorMessage, message, details, beforeWriting } = Object(thrown);
        if (!errorNum) throw thrown;
        // An error would abort the caller's own transaction, for a call that has written nothing.
        if (beforeWriting && origin === 'document') return { refused: errorMessage };
        const place = origin === 'list' ? `changes[${done.length}] (${step.action} in ${step.collection}) failed: ` : '';
        throw refusal({ code: errorNum }, place + (errorMessage || message), { ...details, index: done.length });
      }
    }
    const results = origin === 'document' ? [withWholeDocument(db, steps[0].collection, done[0])] : done;
    return { results };
  },
};
