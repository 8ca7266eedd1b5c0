'use strict';
// Saves patterns and alerts with their edges, under an exclusive lock, so that of two equal saves the second
// sees the first. `input` is ASCII JSON text, and what is stored of it is parsed by AQL alone.

const { errors } = require('@arangodb');

/**
 * @typedef {object} Store a part that the database lacks is left out, and so is its feature
 * @property {string} documents
 * @property {string} [projects]
 * @property {string} [fromProject]
 * @property {string} [relatesTo]
 * @property {string} [supersedes]
 *
 * @typedef {object} Params
 * @property {'save' | 'index' | 'alert'} action
 * @property {Store} store
 * @property {boolean} exclusive
 * @property {string} input a pattern, `{embedding}`, or an alert with its `changes`
 * @property {string} stamp the time in a new pattern's key
 * @property {string} key the pattern to index
 * @property {string | null} replaces
 * @property {boolean} embedded whether the input's vector is new, and real
 * @property {boolean} indexed whether a vector index can find the neighbours
 * @property {number} neighbours
 * @property {number} relateAt
 * @property {number} [supersedeAt]
 * @property {number} [blockAt]
 *
 * @typedef {{_id: string, _key: string, created_at: string, superseded?: boolean, superseded_by?: string}} Pattern
 * @typedef {Pattern & {similarity: number}} Neighbour
 */

const KEY_LENGTH = 250;
const LEGAL_KEY = /^[\w\-:.@()+,=;$!*'%]{1,254}$/;
const DUPLICATES_SHOWN = 4;
const PARSED = 'LET input = JSON_PARSE(@input)';
const HEADER = '"_id", "_key", "created_at", "superseded", "superseded_by"';

/** @param {string} text */
const clean = (text) => text.replace(/[^\w-]/gu, '-').slice(0, KEY_LENGTH);

/** @param {number} similarity */
const rounded = (similarity) => Math.round(similarity * 10000) / 10000;

/** @type {(error: {code: number}, errorMessage: string) => object} */
const refusal = (error, errorMessage) => ({ errorNum: error.code, errorMessage });

/** The store as one transaction sees it. */
class Memory {
  /**
   * @param {ArangoDB.Database} db
   * @param {Params} params
   */
  constructor(db, params) {
    this.db = db;
    this.params = params;
    this.store = params.store;
  }

  /** Runs AQL in which `@@in` is the collection. @type {(collection: string, aql: string, values?: object) => any[]} */
  query(collection, aql, values) {
    const input = aql.includes('@input') ? { input: this.params.input } : {};
    return this.db._query(aql, { '@in': collection, ...input, ...values }).toArray();
  }

  /** Runs AQL that ends in a write, and gives each new document's header.
   * @type {(collection: string, aql: string, values?: object) => Pattern[]} */
  write(collection, aql, values) {
    return this.query(collection, `${aql} RETURN KEEP(NEW, ${HEADER})`, values);
  }

  /** Keys are lossy and repeat within a second, so one that is taken gets a number.
   * @type {(collection: string, wanted: string) => string} */
  freeKey(collection, wanted) {
    for (let first = 1; ; first += 32) {
      const keys = Array.from({ length: 32 }, (_, offset) => first + offset).map((number) =>
        number === 1 ? wanted : `${wanted.slice(0, KEY_LENGTH - 1 - String(number).length)}-${number}`,
      );
      const taken = this.query(collection, 'FOR d IN @@in FILTER d._key IN @keys RETURN d._key', { keys });
      const free = keys.find((key) => !taken.includes(key));
      if (free) return free;
    }
  }

  /** @type {(key: string) => Pattern} */
  pattern(key) {
    const [found] = this.query(this.store.documents, `FOR d IN @@in FILTER d._key == @key RETURN KEEP(d, ${HEADER})`, { key });
    if (!found) throw refusal(errors.ERROR_ARANGO_DOCUMENT_NOT_FOUND, `There is no pattern ${JSON.stringify(key)}.`);
    return found;
  }

  /** The live patterns nearest to the input, but for one. @type {(except: string | null) => Neighbour[]} */
  nearest(except) {
    const { indexed, neighbours, input } = this.params;
    const vector = JSON.parse(input).embedding;
    return this.query(
      this.store.documents,
      `FOR d IN @@in
        FILTER d.superseded != true AND d.embedding_pending != true AND d._key != @except
          ${indexed ? '' : 'AND IS_ARRAY(d.embedding) AND LENGTH(d.embedding) == LENGTH(@vector)'}
        LET similarity = ${indexed ? 'APPROX_NEAR_COSINE' : 'COSINE_SIMILARITY'}(d.embedding, @vector)
        SORT similarity DESC LIMIT @count RETURN MERGE(KEEP(d, ${HEADER}), {similarity})`,
      { vector, except, count: Math.max(neighbours, DUPLICATES_SHOWN) },
    );
  }

  /** Makes or renews the one edge between two documents.
   * @type {(collection: string | undefined, from: {_id: string, _key: string}, to: {_id: string, _key: string}, fields: object) => boolean} */
  link(collection, from, to, fields) {
    if (!collection) return false;
    const edge = { _from: from._id, _to: to._id, ...fields };
    const [key] = this.query(collection, 'FOR e IN @@in FILTER e._from == @from AND e._to == @to LIMIT 1 RETURN e._key', {
      from: from._id,
      to: to._id,
    });
    this.write(collection, `${key ? 'REPLACE' : 'INSERT'} @edge IN @@in`, {
      edge: { ...edge, _key: key || this.freeKey(collection, clean(`${from._key}__${to._key}`)) },
    });
    return true;
  }

  /** Links a document to the input's project, which is registered if it is new.
   * @type {(document: Pattern, relation: string) => boolean} */
  linkProject(document, relation) {
    const { projects, fromProject } = this.store;
    if (!projects || !fromProject) return false;
    const id = JSON.parse(this.params.input).project_id;
    const legal = LEGAL_KEY.test(id);
    const [known] = this.query(
      projects,
      `${PARSED} FOR d IN @@in FILTER d.project_id == input.project_id OR (d._key == input.project_id AND d.project_id == null)
        LIMIT 1 RETURN KEEP(d, "_id", "_key")`,
    );
    const register = `${PARSED} INSERT {_key: @key, project_id: input.project_id, project_name: input.project_id,
      project_type: "other", open_gaps: 0, patterns_contributed: 0, last_sync: null, autocreated: true} IN @@in`;
    const project = known || this.write(projects, register, { key: this.freeKey(projects, legal ? id : clean(id)) })[0];
    return this.link(fromProject, document, project, { relation });
  }

  /** @type {(newer: Pattern, older: Pattern, grounds: {sim: number} | {explicit: true}) => object} */
  supersede(newer, older, grounds) {
    const reason = 'sim' in grounds ? `superseded by a near duplicate (cosine ${grounds.sim})` : 'replaced explicitly';
    this.write(
      this.store.documents,
      `FOR d IN @@in FILTER d._key == @older UPDATE d WITH {superseded: true, superseded_by: @newer, invalidated_by: @newer,
        valid_to: @since || DATE_FORMAT(DATE_NOW(), "%yyyy-%mm-%ddT%hh:%ii:%ssZ"), invalidation_reason: @reason,
        importance_original: NOT_NULL(d.importance, 5), importance: 1} IN @@in`,
      { older: older._key, newer: newer._key, since: newer.created_at || null, reason },
    );
    this.link(this.store.supersedes, newer, older, grounds);
    return { new: newer._key, old: older._key, ...grounds };
  }

  /** Links a pattern to its neighbours, and settles which of two near duplicates lives.
   * @type {(pattern: Pattern, near: Neighbour[], supersedeAt?: number) => {relates_edges: number, superseded: object | null}} */
  place(pattern, near, supersedeAt) {
    const edges = near
      .slice(0, this.params.neighbours)
      .filter(({ similarity }) => similarity >= this.params.relateAt)
      .filter((other) => this.link(this.store.relatesTo, pattern, other, { sim: rounded(other.similarity) }));
    const [twin] = near;
    if (supersedeAt === undefined || !twin || twin.similarity < supersedeAt || pattern.superseded) {
      return { relates_edges: edges.length, superseded: null };
    }
    const [newer, older] = (twin.created_at || '') > (pattern.created_at || '') ? [twin, pattern] : [pattern, twin];
    return { relates_edges: edges.length, superseded: this.supersede(newer, older, { sim: rounded(twin.similarity) }) };
  }

  /** @param {Neighbour[]} duplicates */
  candidates(duplicates) {
    return this.query(
      this.store.documents,
      `FOR near IN @duplicates FOR d IN @@in FILTER d._key == near.key SORT near.similarity DESC
        LET size = LENGTH(TO_STRING(d.solution_summary))
        LET summary = CONCAT(LEFT(d.solution_summary, 400), size > 400 ? CONCAT("…<cut from ", size, " characters>") : "")
        RETURN {"$json": JSON_STRINGIFY({_key: d._key, memory_type: NOT_NULL(d.memory_type, "pattern"), project_id: d.project_id,
          usage_count: NOT_NULL(d.usage_count, 0), problem_description: d.problem_description,
          solution_summary: summary, similarity: near.similarity})}`,
      { duplicates: duplicates.map(({ _key, similarity }) => ({ key: _key, similarity: rounded(similarity) })) },
    );
  }

  save() {
    const { input, stamp, replaces, embedded, blockAt = Infinity, supersedeAt } = this.params;
    const { documents } = this.store;
    const replaced = replaces ? this.pattern(replaces) : null;
    if (replaced && replaced.superseded) {
      throw refusal(errors.ERROR_BAD_PARAMETER, `Pattern ${replaces} is superseded already, by ${replaced.superseded_by}. Replace that one.`);
    }
    const near = embedded ? this.nearest(replaces) : [];
    const duplicates = near.slice(0, DUPLICATES_SHOWN).filter(({ similarity }) => similarity >= blockAt);
    if (duplicates.length > 0) return { candidates: this.candidates(duplicates) };

    const first = this.query(documents, 'FOR d IN @@in LIMIT 1 RETURN 1').length === 0;
    const { project_id, problem_category } = JSON.parse(input);
    const key = this.freeKey(documents, clean(`${project_id}_${problem_category}_${stamp}`));
    const [pattern] = this.write(documents, `${PARSED} INSERT MERGE(input, {_key: @key}) IN @@in`, { key });
    this.linkProject(pattern, 'from_project');
    const placed = this.place(pattern, near, replaced ? undefined : supersedeAt);
    if (replaced) placed.superseded = this.supersede(pattern, replaced, { explicit: true });
    return { _key: key, first, ...placed };
  }

  index() {
    const { key, embedded, supersedeAt } = this.params;
    const pattern = this.pattern(key);
    const near = this.nearest(key);
    if (embedded) {
      const update = 'UPDATE @key WITH {embedding: input.embedding, embedding_pending: null} IN @@in OPTIONS {keepNull: false}';
      this.write(this.store.documents, `${PARSED} ${update}`, { key });
    }
    return this.place(pattern, near, supersedeAt);
  }

  alert() {
    const { documents } = this.store;
    const { project_id, req_id } = JSON.parse(this.params.input);
    const [repeated] = this.write(
      documents,
      `${PARSED} FOR d IN @@in FILTER d.project_id == input.project_id AND d.req_id == input.req_id LIMIT 1
        UPDATE d WITH input.changes IN @@in`,
    );
    const insert = `${PARSED} INSERT MERGE(UNSET(input, "changes"), {_key: @key}) IN @@in`;
    const alert = repeated || this.write(documents, insert, { key: this.freeKey(documents, clean(`${project_id}_${req_id}`)) })[0];
    return { _key: alert._key, provenance_edge: this.linkProject(alert, 'alert_from_project') };
  }
}

/** @type {import('../runner').Script} */
module.exports = {
  /** @param {Params} params */
  collections: ({ store, exclusive }) => ({ [exclusive ? 'exclusive' : 'write']: Object.values(store) }),

  /** @param {Params} params */
  run(db, params) {
    const memory = new Memory(db, params);
    return memory[params.action]();
  },
};
