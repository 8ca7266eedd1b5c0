// Evaluates to a function that loads main.js and the modules it requires.
(/** @type {(name: string) => Function} */ compile) => {
  'use strict';
  /** @type {Map<string, {exports: object}>} */
  const loaded = new Map();

  /** @param {string} name */
  function load(name) {
    let entry = loaded.get(name);
    if (!entry) {
      entry = { exports: {} };
      loaded.set(name, entry);
      compile(name)(entry.exports, load, entry);
    }
    return entry.exports;
  }

  return load('./main');
};
