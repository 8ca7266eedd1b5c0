'use strict';
// The `aql` template tag.

/** What each query made by the tag was made of, so that it can be nested. @type {WeakMap<object, [readonly string[], any[]]>} */
const templates = new WeakMap();

/**
 * @param {readonly string[]} strings
 * @param {any[]} values
 */
function aql(strings, ...values) {
  /** @type {Record<string, unknown>} */
  const bindVars = {};
  /** @type {Map<unknown, string>} */
  const names = new Map();

  /** @type {(value: any) => string} */
  function place(value) {
    if (value === undefined) return '';
    const nested = templates.get(value);
    if (nested) return render(...nested);
    if (typeof value?.toAQL === 'function') return value.toAQL();
    const isSource = Boolean(value?.isArangoCollection || value?.isArangoView);
    const name = names.get(value) ?? `${isSource ? '@' : ''}value${names.size}`;
    names.set(value, name);
    bindVars[name] = isSource ? value.name() : value;
    return `@${name}`;
  }

  /** @type {(texts: readonly string[], inserted: any[]) => string} */
  function render(texts, inserted) {
    return texts.reduce((query, text, index) => query + place(inserted[index - 1]) + text);
  }

  const generated = { query: render(strings, values), bindVars };
  templates.set(generated, [strings, values]);
  return generated;
}

/** @param {unknown} text */
aql.literal = (text) => (typeof Object(text).toAQL === 'function' ? text : { toAQL: () => (text === undefined ? '' : String(text)) });

/** @type {(values: unknown[], separator?: string) => object} */
aql.join = (values, separator = ' ') =>
  aql(['', ...values.map((_, index) => (index + 1 < values.length ? separator : ''))], ...values);

module.exports = { aql };
