'use strict';
// Infers a database's shape from the first documents of its collections. It looks at, and mentions,
// only the collections in `params.collections`.

const { errors } = require('@arangodb');

/**
 * @typedef {object} Params
 * @property {string[]} collections
 * @property {string} [collection] the one to describe in full; otherwise all get an overview
 * @property {number} sampleSize
 *
 * @typedef {object} Field
 * @property {(string | 0)[]} path 0 stands for an array's items; null would not do, since in AQL ["a"] == ["a", null]
 * @property {number} count how many of the sampled documents have it
 * @property {string[]} types
 * @property {number | null} length the longest array
 * @property {string[]} texts a few of its short strings
 */

const EDGE_COLLECTION = 3;
const DEPTH = 4;
const MOST_FIELDS = 150;
const MOST_LINKS = 10;
const MOST_KEY_TARGETS = 30;
const SAMPLE_DOCUMENTS = 3;
const KEY = /^[\w\-.@()+,=;$!*'%:]{1,254}$/;

const LINKS = `
  FOR edge IN @@collection
    LIMIT @sampleSize
    COLLECT from = SPLIT(edge._from, "/")[0], to = SPLIT(edge._to, "/")[0] WITH COUNT INTO edges
    FILTER from IN @collections AND to IN @collections
    SORT edges DESC, from, to
    LIMIT ${MOST_LINKS}
    RETURN {from, to}`;

const LEVELS = Array.from({ length: DEPTH }, (_, index) => index + 1);

/** AQL cannot recurse, so each level of nesting gets a subquery. @param {number} depth */
const level = (depth) => `
    LET level${depth} = (
      FOR parent IN level${depth - 1}
        LET names = IS_OBJECT(parent.value) ? ATTRIBUTES(parent.value) : []
        LET items = IS_ARRAY(parent.value) ? SLICE(parent.value, 0, 5) : []
        FOR child IN APPEND(
          names[* RETURN {step: CURRENT, value: parent.value[CURRENT]}],
          items[* RETURN {step: 0, value: CURRENT}]
        )
          LIMIT 1000
          RETURN {path: PUSH(parent.path, child.step), value: child.value}
    )`;

const FIELDS = `
  FOR doc IN @@collection
    LIMIT @sampleSize
    LET level0 = [{path: [], value: UNSET(doc, "_id", "_rev")}]
    ${LEVELS.map(level).join('')}
    FOR seen IN (
      FOR found IN UNION(${LEVELS.map((depth) => `level${depth}`).join(', ')})
        COLLECT steps = found.path AGGREGATE
          kinds = UNIQUE(TYPENAME(found.value)),
          items = MAX(IS_ARRAY(found.value) ? LENGTH(found.value) : null),
          text = MAX(IS_STRING(found.value) AND LENGTH(found.value) <= 512 ? found.value : null)
        RETURN {steps, kinds, items, text}
    )
      COLLECT path = seen.steps AGGREGATE
        documents = SUM(1), kindLists = UNIQUE(seen.kinds), longest = MAX(seen.items), strings = SORTED_UNIQUE(seen.text)
      SORT documents DESC, LENGTH(path), path
      LIMIT ${MOST_FIELDS + 1}
      RETURN {
        path,
        count: documents,
        types: SORTED_UNIQUE(FLATTEN(kindLists)),
        length: longest,
        texts: strings[* FILTER CURRENT != null LIMIT 10]
      }`;

const SAMPLES = `
  FOR doc IN @@collection
    LIMIT ${SAMPLE_DOCUMENTS}
    LET names = SLICE(ATTRIBUTES(doc, false, true), 0, ${MOST_FIELDS})
    LET shown = (
      FOR name IN names
        LET value = doc[name]
        RETURN LENGTH(JSON_STRINGIFY(value)) <= 300 ? value
          : IS_STRING(value) ? CONCAT(LEFT(value, 200), "…<cut from ", LENGTH(value), " characters>")
          : CONCAT("<", TYPENAME(value), " of ", LENGTH(value), " omitted>")
    )
    LET others = LENGTH(ATTRIBUTES(doc)) - LENGTH(names)
    LET cut = others > 0 ? {_cut: CONCAT("<", others, " more fields cut>")} : {}
    RETURN {"$json": JSON_STRINGIFY(MERGE(ZIP(names, shown), cut))}`;

/**
 * @param {ArangoDB.Database} db
 * @param {string} name
 * @param {Params} params
 */
function summary(db, name, { collections, sampleSize }) {
  const collection = db._collection(name);
  if (!collection) {
    const errorNum = errors.ERROR_ARANGO_DATA_SOURCE_NOT_FOUND.code;
    throw Object.assign(new Error(`collection or view not found: ${name}`), { errorNum });
  }
  const count = collection.count();
  if (collection.type() !== EDGE_COLLECTION) return { name, type: 'document', count };
  const links = db._query(LINKS, { '@collection': name, sampleSize, collections }).toArray();
  return { name, type: 'edge', count, links };
}

/**
 * What was dropped meanwhile, or is closed to this user, is left out.
 * @template T
 * @param {() => T} read
 * @returns {T[]}
 */
function ifReadable(read) {
  try {
    return [read()];
  } catch (error) {
    const tolerated = [errors.ERROR_FORBIDDEN.code, errors.ERROR_ARANGO_DATA_SOURCE_NOT_FOUND.code];
    if (tolerated.includes(Object(error).errorNum)) return [];
    throw error;
  }
}

/**
 * @param {ArangoDB.Database} db
 * @param {string[]} visible
 */
function views(db, visible) {
  return db
    ._views()
    .flatMap((view) =>
      ifReadable(() => {
        /** @type {{links?: object, indexes?: {collection: string}[]}} */
        const { links = {}, indexes = [] } = Object(view.properties());
        const linked = new Set([...Object.keys(links), ...indexes.map((index) => index.collection)]);
        return { name: view.name(), type: view.type(), collections: [...linked].sort() };
      }),
    )
    .filter((view) => view.collections.every((name) => visible.includes(name)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The path as AQL writes it after a variable's dot. @param {Field['path']} path */
function pathText(path) {
  return path
    .map((step) => (step === 0 ? '[*]' : /^[A-Za-z_]\w*$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`))
    .join('')
    .replace(/^\./, '');
}

/** Whether a field is named for a collection, as `customer_id` is for `customers`. */
function isNamedFor(/** @type {Field} */ field, /** @type {string} */ collection) {
  const stem = collection.toLowerCase().replace(/(ies|es|s)$/, '');
  return stem.length > 1 && pathText(field.path).toLowerCase().includes(stem);
}

/**
 * The fields whose sampled values are mostly ids in a collection, or keys that exist in one.
 * @param {ArangoDB.Database} db
 * @param {Field[]} fields
 * @param {string[]} collections
 */
function references(db, fields, collections) {
  const candidates = fields.filter(({ path, texts }) => texts.length > 0 && !['_key', '_from', '_to'].includes(pathText(path)));
  /** @type {(field: Field, test: (text: string) => boolean) => boolean} */
  const mostly = ({ texts }, test) => texts.filter(test).length >= texts.length * 0.8;

  const byId = candidates.flatMap((field) => {
    /** @param {string} text */
    const target = (text) => collections.find((name) => text.startsWith(`${name}/`) && KEY.test(text.slice(name.length + 1)));
    const targets = mostly(field, (text) => Boolean(target(text))) ? field.texts.flatMap((text) => target(text) || []) : [];
    return [...new Set(targets)].map((collection) => ({ field: pathText(field.path), collection, holds: 'id' }));
  });

  const keyLike = candidates.filter((field) => field.texts.every((text) => KEY.test(text)));
  const keys = [...new Set(keyLike.flatMap((field) => field.texts))];
  const named = collections.filter((name) => keyLike.some((field) => isNamedFor(field, name)));
  const searched = keys.length === 0 ? [] : [...new Set([...named, ...collections])].slice(0, MOST_KEY_TARGETS);
  const holdings = searched.flatMap((name) =>
    ifReadable(() => {
      const found = db._query('FOR d IN @@name FILTER d._key IN @keys RETURN d._key', { '@name': name, keys });
      return { name, found: new Set(found.toArray()) };
    }),
  );
  const byKey = keyLike.flatMap((field) => {
    const matching = holdings.filter(({ found }) => mostly(field, (text) => found.has(text)));
    // Keys such as "1" exist in many collections, and then the field's name decides.
    const likeliest = matching.filter(({ name }) => isNamedFor(field, name));
    return (likeliest.length > 0 ? likeliest : matching).map(({ name }) => ({
      field: pathText(field.path),
      collection: name,
      holds: 'key',
    }));
  });
  return [...byId, ...byKey];
}

/**
 * @param {ArangoDB.Database} db
 * @param {string} name
 * @param {Params} params
 */
function detail(db, name, params) {
  const described = summary(db, name, params);
  /** @type {Field[]} */
  const found = db._query(FIELDS, { '@collection': name, sampleSize: params.sampleSize }).toArray();
  // Every document has a key, so the commonest field tells how many were sampled.
  const sampled = found.length > 0 ? found[0].count : 0;
  const fields = found.slice(0, MOST_FIELDS).sort((a, b) => (pathText(a.path) < pathText(b.path) ? -1 : 1));
  /** @type {Record<string, any>[]} */
  const indexes = db._collection(name).getIndexes();
  return {
    ...described,
    sampled,
    fields: fields.map(({ path, types, count, length }) => ({
      path: pathText(path),
      types,
      frequency: Math.round((100 * count) / sampled) / 100,
      max_items: length === null ? undefined : length,
    })),
    rarer_fields_omitted: found.length > MOST_FIELDS || undefined,
    indexes: indexes.map(({ name, type, fields, unique, sparse, expireAfter, params: vector }) => ({
      name,
      type,
      fields: fields.map((/** @type {string | {name: string}} */ field) => (typeof field === 'string' ? field : field.name)),
      unique: unique || undefined,
      sparse: sparse || undefined,
      expire_after: expireAfter,
      params: vector,
    })),
    references: references(db, fields, params.collections),
    samples: db._query(SAMPLES, { '@collection': name }).toArray(),
  };
}

/** @type {import('../runner').Script} */
module.exports = {
  collections: () => null,

  /** @param {Params} params */
  run(db, params) {
    if (params.collection) return detail(db, params.collection, params);
    return {
      collections: params.collections.flatMap((name) => ifReadable(() => summary(db, name, params))),
      views: views(db, params.collections),
    };
  },
};
