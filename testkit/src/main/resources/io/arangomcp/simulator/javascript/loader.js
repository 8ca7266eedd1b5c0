// Loads the runtime's own files, which `compile` gives as functions, and returns main.js.
/** @param {(file: string) => Function} compile */
(compile) => {
  'use strict';
  /** @type {Map<string, {exports: any}>} */
  const modules = new Map();
  /** @param {string} name */
  const require = (name) => {
    let module = modules.get(name);
    if (!module) {
      module = { exports: {} };
      modules.set(name, module);
      compile(`${name.slice('./'.length)}.js`)(module, require);
    }
    return module.exports;
  };
  return require('./main');
};
