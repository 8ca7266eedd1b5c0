'use strict';
// Ranks documents by up to three legs (a vector, words, and the graph around what those two find),
// and fuses the rankings. Legs carry only ids and scores; documents are read for the winners alone.
// Every order is total, with the id last, so both runtimes rank alike.

const { errors } = require('@arangodb');

/**
 * @typedef {{path: string[], value: string}} Equality each name, and the value, is ASCII JSON text
 *
 * @typedef {object} VectorLeg
 * @property {string} collection
 * @property {string[]} path
 * @property {number[]} values
 * @property {keyof typeof MEASURES} metric
 * @property {number} [probes]
 * @property {{most: number, because: string}} [scan] set if no index can serve
 *
 * @typedef {{path: string[], analyzer: string}} Field
 * @typedef {object} Term
 * @property {'words' | 'phrase' | 'prefix' | 'fuzzy'} kind
 * @property {'optional' | 'required' | 'excluded'} role
 * @property {string} text ASCII JSON text
 * @property {number} edits
 * @typedef {{view: string, alias: boolean, collections: string[], fields: Field[], terms: Term[]}} TextLeg
 *
 * @typedef {{edges: string[], direction: keyof typeof ENDS, depth: number}} GraphLeg
 *
 * @typedef {object} Params
 * @property {VectorLeg} [vector]
 * @property {TextLeg} [text]
 * @property {GraphLeg} [graph]
 * @property {Equality[]} filter
 * @property {number} candidates how many the vector and the text leg each give
 * @property {number} starts with a graph leg, how many of those it walks from; the rest only fill the limit
 * @property {'RRF' | 'LINEAR' | 'DBSF'} fusion
 * @property {Record<string, number>} weights by leg
 * @property {number} limit
 * @property {string} [returned] the top-level fields to give, as ASCII JSON text
 *
 * @typedef {{id: string, score: number, shown: object}} Hit a higher score is better
 * @typedef {{hits: Hit[], report: object}} Leg
 */

const EDGE_COLLECTION = 3;
const RRF_OFFSET = 60;
const MOST_STARTS = 256;
const MOST_REACHED = 2000;
const MOST_EDGES_PER_QUERY = 10000;

/** For each metric, its index function, and the same measure worked out exactly. */
const MEASURES = {
  cosine: ['APPROX_NEAR_COSINE', 'COSINE_SIMILARITY(stored, @vector)'],
  l2: ['APPROX_NEAR_L2', 'L2_DISTANCE(stored, @vector)'],
  innerProduct: ['APPROX_NEAR_INNER_PRODUCT', 'SUM((0..LENGTH(@vector) - 1)[* RETURN stored[CURRENT] * NTH(@vector, CURRENT)])'],
};

/** For each direction, the ends of an edge that a step leaves and reaches. */
const ENDS = {
  OUTBOUND: [['_from', '_to']],
  INBOUND: [['_to', '_from']],
  ANY: [
    ['_from', '_to'],
    ['_to', '_from'],
  ],
};

// The one rank fusion. The sidecar's RankFusion takes this text from here for hybrid-search and
// pattern-search, so it is plain AQL with nothing interpolated.
//
// Each of `legs` is {name, weight, method, hits: [{id, score}]}, best first. A hit's share is
// 1 / (the leg's `offset` + rank) under RRF. Otherwise it is its score scaled to run from 0 to 1: from
// the worst to the best (LINEAR), from 0 to the best (OF_BEST), or over the mean give or take three
// standard deviations (DBSF). Each of `fused` is {id, score, by}, in no order, where `by` has
// {index, score, share} under the name of each leg that found it.
const FUSION = `
  LET fused = (FOR leg IN legs FILTER LENGTH(leg.hits) > 0
    LET scores = leg.hits[*].score
    LET spread = 3 * STDDEV_POPULATION(scores)
    LET low = leg.method == "DBSF" ? AVERAGE(scores) - spread : (leg.method == "OF_BEST" ? 0 : LAST(scores))
    LET high = leg.method == "DBSF" ? AVERAGE(scores) + spread : FIRST(scores)
    FOR index IN 0..LENGTH(scores) - 1
      LET share = leg.method == "RRF" ? 1 / (leg.offset + index + 1)
        : (FIRST(scores) == LAST(scores) ? 1 : MIN([1, MAX([0, (scores[index] - low) / (high - low)])]))
      COLLECT id = leg.hits[index].id
        INTO parts = {name: leg.name, added: leg.weight * share, index, score: scores[index], share}
      RETURN {id, score: SUM(parts[*].added), by: ZIP(parts[*].name, parts)})
`;

/** @type {(a: string, b: string) => number} */
const compare = (a, b) => Number(a > b) - Number(a < b);

/** @type {(a: Hit, b: Hit) => number} */
const bestFirst = (a, b) => b.score - a.score || compare(a.id, b.id);

/** @param {string} message */
const refusal = (message) => Object.assign(new Error(message), { errorNum: errors.ERROR_BAD_PARAMETER.code });

/** One query over a document `d`. Each method binds its value and gives the AQL for it. */
class Query {
  /** @param {ArangoDB.Database} db */
  constructor(db) {
    this.db = db;
    /** @type {Record<string, unknown>} */
    this.bindVars = {};
    this.count = 0;
  }

  /** @param {unknown} value */
  bind(value, prefix = '') {
    const name = `${prefix}value${this.count++}`;
    this.bindVars[name] = value;
    return `@${name}`;
  }

  /** @param {string} name */
  collection(name) {
    return this.bind(name, '@');
  }

  /** @param {string} json */
  exact(json) {
    return `JSON_PARSE(${this.bind(json)})`;
  }

  /** @param {string[]} path */
  field(path) {
    return `d${path.map((name) => `[${this.bind(name)}]`).join('')}`;
  }

  /** One FILTER at most, since a vector index takes no more. @param {Equality[]} filter */
  filter(filter) {
    const tests = filter.map(({ path, value }) => `d${path.map((name) => `[${this.exact(name)}]`).join('')} == ${this.exact(value)}`);
    return tests.length > 0 ? `FILTER ${tests.join(' AND ')}` : '';
  }

  /** @type {(text: string, more?: object) => any[]} */
  run(text, more) {
    return this.db._query(text, { ...this.bindVars, ...more }).toArray();
  }
}

/**
 * Makes sure that a scan is small enough, and has vectors to compare with.
 * @type {(db: ArangoDB.Database, leg: VectorLeg, scan: {most: number, because: string}, filter: Equality[]) => object}
 */
function survey(db, { collection, path, values }, { most, because }, filter) {
  const q = new Query(db);
  /** @type {{length: number | null, documents: number}[]} */
  const groups = q.run(`
    FOR d IN ${q.collection(collection)} ${q.filter(filter)} LIMIT ${q.bind(most + 1)}
      LET stored = ${q.field(path)}
      COLLECT length = IS_ARRAY(stored) ? LENGTH(stored) : null WITH COUNT INTO documents
      SORT documents DESC, length
      RETURN {length, documents}`);
  const total = groups.reduce((sum, group) => sum + group.documents, 0);
  if (total > most) {
    throw refusal(`${because}, and an exact scan reads at most ${most} documents (MCP_MAX_SCAN_DOCUMENTS). Narrow the filters, or add a vector index.`);
  }
  const fitting = groups.find((group) => group.length === values.length);
  const other = groups.find((group) => group.length);
  if (!fitting && total > 0) {
    throw refusal(
      other
        ? `The vector has ${values.length} numbers, but the stored ones have dimension ${other.length}. Use the model that made them.`
        : `None of the ${total} documents searched has a vector in ${JSON.stringify(path.join('.'))}. describe-schema shows their fields.`,
    );
  }
  const scanned = fitting ? fitting.documents : 0;
  return { method: 'exact_scan', scanned, without_vector: total - scanned };
}

/** @type {(db: ArangoDB.Database, leg: VectorLeg, params: Params) => Leg} */
function byVector(db, leg, { filter, candidates }) {
  const report = leg.scan ? survey(db, leg, leg.scan, filter) : { method: 'index' };
  const q = new Query(db);
  const [approximate, exact] = MEASURES[leg.metric];
  const isDistance = leg.metric === 'l2';
  const order = isDistance ? 'ASC' : 'DESC';
  const ranking = leg.scan
    ? `LET stored = ${q.field(leg.path)} FILTER IS_ARRAY(stored) AND LENGTH(stored) == LENGTH(@vector)
       LET measure = ${exact} FILTER measure != null SORT measure ${order}, d._key`
    : `LET measure = ${approximate}(${q.field(leg.path)}, @vector${leg.probes ? `, {nProbe: ${Math.trunc(leg.probes)}}` : ''})
       SORT measure ${order}`;
  const rows = q.run(
    `FOR d IN ${q.collection(leg.collection)} ${q.filter(filter)} ${ranking} LIMIT ${q.bind(candidates)} RETURN {id: d._id, measure}`,
    { vector: leg.values },
  );
  const hits = rows.map(({ id, measure }) =>
    isDistance ? { id, score: -measure, shown: { distance: measure } } : { id, score: measure, shown: { similarity: measure } },
  );
  return { hits: hits.sort(bestFirst), report: { metric: leg.metric, ...report } };
}

/**
 * The SEARCH condition for a term in one field.
 * @type {(q: Query, term: Term, field: Field, tokenCount: number) => string}
 */
function termIn(q, term, { path, analyzer }, tokenCount) {
  const [field, text] = [q.field(path), q.exact(term.text)];
  if (term.kind === 'phrase') return `PHRASE(${field}, ${text})`;
  const tokens = `TOKENS(${text}, ${q.bind(analyzer)})`;
  if (term.kind === 'words') return term.role === 'optional' ? `${field} IN ${tokens}` : `${tokens} ALL IN ${field}`;
  return Array.from({ length: tokenCount }, (_, index) => {
    if (term.kind === 'fuzzy') return `LEVENSHTEIN_MATCH(${field}, ${tokens}[${index}], ${Math.trunc(term.edits)})`;
    return index === tokenCount - 1 ? `STARTS_WITH(${field}, ${tokens}[${index}])` : `${field} == ${tokens}[${index}]`;
  }).join(' AND ');
}

/** @type {(db: ArangoDB.Database, leg: TextLeg, params: Params) => Leg} */
function byText(db, { view, alias, collections, fields, terms }, { filter, candidates }) {
  // A term that leaves no token, such as a stop word, would match everything or nothing.
  /** @type {number[][]} */
  const tokenCounts = new Query(db).run(
    'FOR text IN @texts RETURN (FOR analyzer IN @analyzers RETURN LENGTH(TOKENS(JSON_PARSE(text), analyzer)))',
    { texts: terms.map((term) => term.text), analyzers: fields.map((field) => field.analyzer) },
  );
  const ignored = terms.filter((_, index) => tokenCounts[index].every((count) => count === 0));
  const report = ignored.length > 0 ? { ignored_terms: ignored.map((term) => ({ $json: term.text })) } : {};

  const q = new Query(db);
  /** @param {Term} term */
  const inAnyField = (term) =>
    fields
      .flatMap((field, index) => {
        const count = tokenCounts[terms.indexOf(term)][index];
        if (count === 0) return [];
        const condition = termIn(q, term, field, count);
        return alias ? `(${condition})` : `ANALYZER(${condition}, ${q.bind(field.analyzer)})`;
      })
      .join(' OR ');
  const [optional, required, excluded] = ['optional', 'required', 'excluded'].map((role) =>
    terms.filter((term) => term.role === role && !ignored.includes(term)).map((term) => `(${inAnyField(term)})`),
  );
  if (optional.length + required.length === 0) return { hits: [], report };
  // Beside a required term, optional ones only add to the score: a copy of it at no weight always matches.
  const anyOf = optional.length > 0 && required.length > 0 ? [...optional, `BOOST(${required[0]}, 0)`] : optional;
  const conditions = [...required, ...(anyOf.length > 0 ? [`(${anyOf.join(' OR ')})`] : []), ...excluded.map((term) => `NOT ${term}`)];

  // Optimising an AND of ORs takes time that is exponential in the number of terms.
  const rows = q.run(`
    FOR d IN ${q.collection(view)}
      SEARCH ${conditions.join(' AND ')} OPTIONS {collections: ${q.bind(collections)}, conditionOptimization: "none"}
      ${q.filter(filter)}
      LET score = BM25(d)
      SORT score DESC, d._id
      LIMIT ${q.bind(candidates)}
      RETURN {id: d._id, score}`);
  return { hits: rows.map(({ id, score }) => ({ id, score, shown: { text_score: score } })).sort(bestFirst), report };
}

/**
 * A row for each of these documents that exists, passes the filter and is in a user collection
 * that the caller can see.
 * @type {(db: ArangoDB.Database, ids: string[], filter: Equality[], returning: (q: Query) => string) => any[]}
 */
function lookUp(db, ids, filter, returning) {
  /** @type {Map<string, string[]>} */
  const keys = new Map();
  for (const [collection, key] of ids.map((id) => id.split('/'))) {
    const known = keys.get(collection) || [];
    known.push(key);
    keys.set(collection, known);
  }
  const visible = db._collections().map((collection) => collection.name());
  return [...keys]
    .filter(([collection]) => !collection.startsWith('_') && visible.includes(collection))
    .flatMap(([collection, wanted]) => {
      const q = new Query(db);
      return q.run(`FOR d IN ${q.collection(collection)} FILTER d._key IN ${q.bind(wanted)} ${q.filter(filter)} ${returning(q)}`);
    });
}

/** The legs' hits by rank, each leg in turn. @param {Leg[]} legs */
const inTurns = (legs) => legs.flatMap((leg) => leg.hits.map((hit, rank) => ({ leg, hit, rank }))).sort((a, b) => a.rank - b.rank);

/**
 * Walks breadth first, a query for each hop, since one traversal could not say which start is
 * nearest, and would need every vertex collection named on a cluster. Fewer hops rank higher, and
 * then a better start.
 * @type {(db: ArangoDB.Database, leg: GraphLeg, found: Leg[], filter: Equality[]) => Leg}
 */
function byGraph(db, { edges, direction, depth }, found, filter) {
  for (const name of edges) {
    const collection = db._collection(name);
    if (!collection || collection.type() !== EDGE_COLLECTION) throw refusal(`There is no edge collection ${JSON.stringify(name)}.`);
  }
  const seen = new Set(inTurns(found).map(({ hit }) => hit.id));
  const starts = [...seen].slice(0, MOST_STARTS);
  let truncated = starts.length < seen.size;
  let frontier = starts.map((id, start) => ({ id, start, path: [id], edges: /** @type {string[]} */ ([]) }));
  /** @type {Hit[]} */
  const hits = [];

  for (let hops = 1; hops <= depth && frontier.length > 0; hops++) {
    const ids = frontier.map(({ id }) => id);
    /** @type {{from: number, id: string, edge: string}[]} */
    const steps = edges.flatMap((collection) =>
      ENDS[direction].flatMap(([near, far]) => {
        const rows = new Query(db).run(
          `FOR from IN 0..LENGTH(@ids) - 1 FOR e IN @@collection FILTER e.${near} == NTH(@ids, from)
             LIMIT ${MOST_EDGES_PER_QUERY + 1} RETURN {from, id: e.${far}, edge: e._id}`,
          { ids, '@collection': collection },
        );
        truncated = truncated || rows.length > MOST_EDGES_PER_QUERY;
        return rows;
      }),
    );
    steps.sort((a, b) => a.from - b.from || compare(a.id, b.id) || compare(a.edge, b.edge));
    const firstSteps = steps.filter(({ id }) => !seen.has(id) && seen.add(id));
    const passing = new Set(lookUp(db, firstSteps.map(({ id }) => id), filter, () => 'RETURN d._id'));
    const room = MOST_REACHED - hits.length;
    truncated = truncated || passing.size > room;
    const before = frontier;
    frontier = firstSteps
      .filter(({ id }) => passing.has(id))
      .slice(0, room)
      .map(({ from, id, edge }) => ({ id, start: before[from].start, path: [...before[from].path, id], edges: [...before[from].edges, edge] }));
    for (const { id, start, ...route } of frontier) {
      hits.push({ id, score: 1 / (hops + start / starts.length), shown: { depth: hops, ...route } });
    }
  }
  return { hits: hits.sort(bestFirst), report: { starts: starts.length, truncated } };
}

/**
 * Cuts the search legs to their starts and walks from those. Room that the neighbours leave goes
 * back to the hits that were cut.
 * @type {(db: ArangoDB.Database, leg: GraphLeg, found: Leg[], params: Params) => Leg}
 */
function expand(db, leg, found, { filter, starts, limit }) {
  const spare = inTurns(found).filter(({ rank }) => rank >= starts);
  for (const { hits } of found) hits.splice(starts);
  const neighbours = byGraph(db, leg, found, filter);
  const shown = new Set([...found, neighbours].flatMap(({ hits }) => hits.map(({ id }) => id)));
  for (const next of spare) {
    if (shown.size >= limit) break;
    shown.add(next.hit.id);
    next.leg.hits.push(next.hit);
  }
  return neighbours;
}

/** @type {(db: ArangoDB.Database, legs: Record<string, Leg>, params: Params) => (Hit & {sources: string[]})[]} */
function fuse(db, legs, { fusion, weights }) {
  const given = Object.entries(legs).map(([name, { hits }]) => ({
    name,
    weight: weights[name],
    method: fusion,
    offset: RRF_OFFSET,
    hits: hits.map(({ id, score }) => ({ id, score })),
  }));
  /** @type {{id: string, score: number, by: Record<string, {index: number}>}[]} */
  const fused = new Query(db).run(`LET legs = NOOPT(@given) ${FUSION} FOR hit IN fused RETURN hit`, { given });
  return fused
    .map(({ id, score, by }) => {
      const sources = Object.keys(legs).filter((name) => by[name]);
      return { id, score, sources, shown: Object.assign({}, ...sources.map((name) => legs[name].hits[by[name].index].shown)) };
    })
    .sort(bestFirst);
}

// A few embeddings would fill the answer, so they stay in the database.
const WITHOUT_VECTORS = `MERGE(APPEND([d], (
  FOR name IN ATTRIBUTES(d)
    FILTER IS_ARRAY(d[name]) AND LENGTH(d[name]) > 64 AND LENGTH(d[name][* FILTER !IS_NUMBER(CURRENT)]) == 0
    RETURN ZIP([name], [CONCAT("<", LENGTH(d[name]), " numbers omitted>")])
)))`;

/**
 * Changes whenever a definition does that the parameters were made from, so that the sidecar need
 * not read them before each search.
 * @type {(db: ArangoDB.Database, params: Params) => string}
 */
function stamp(db, { vector, text }) {
  const view = text && db._view(text.view);
  /** @type {{links?: object, indexes?: {collection: string}[]}} */
  const { links, indexes = [] } = Object(view && view.properties());
  const indexed = [...indexes, ...(vector ? [vector] : [])].map(({ collection }) =>
    db._collection(collection).getIndexes().map((index) => [index.id, Object(index).trainingState]),
  );
  return JSON.stringify([links, indexes, indexed]);
}

/** @type {import('../runner').Script} */
module.exports = {
  collections: () => null,

  /** @param {Params} params */
  run(db, params) {
    const { vector, text, graph, filter, limit, returned } = params;
    /** @type {Record<string, Leg>} */
    const legs = {};
    if (vector) legs.vector = byVector(db, vector, params);
    if (text) legs.text = byText(db, text, params);
    if (graph) legs.graph = expand(db, graph, Object.values(legs), params);

    const best = fuse(db, legs, params).slice(0, limit);
    /** @param {Query} q */
    const returning = (q) => `RETURN [d._id, {"$json": JSON_STRINGIFY(${returned ? `KEEP(d, ${q.exact(returned)})` : WITHOUT_VECTORS})}]`;
    const documents = new Map(lookUp(db, best.map(({ id }) => id), filter, returning));
    return {
      results: best
        .filter(({ id }) => documents.has(id))
        .map(({ id, score, sources, shown }) => ({ _id: id, score, sources, ...shown, document: documents.get(id) })),
      legs: Object.fromEntries(Object.entries(legs).map(([name, { hits, report }]) => [name, { count: hits.length, ...report }])),
      stamp: stamp(db, params),
    };
  },
};
