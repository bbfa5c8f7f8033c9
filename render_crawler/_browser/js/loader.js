// Runs the page script. Every other file in this folder is a CommonJS module, which script.py wraps in a function.
// A module's name is its path from this folder without ".js", such as "dom/links". The entry module is main.js.

/* exported runModules */

/** @import { Config } from "config" */

/**
 * @typedef {{ exports: object }} Module
 * @typedef {(require: (name: string) => object, module: Module) => void} ModuleBody
 */

/**
 * Every module is run here, before the page's own scripts. Import cycles are not supported: one overflows the stack.
 * @param {Record<string, ModuleBody>} bodies By module name.
 * @param {Config} config
 */
function runModules(bodies, config) {
  /** @type {Map<string, Module>} */
  const loaded = new Map();

  /** @param {string} name */
  function load(name) {
    let module = loaded.get(name);
    if (!module) {
      module = { exports: {} };
      bodies[name](load, module);
      loaded.set(name, module);
    }
    return module.exports;
  }

  Object.assign(load("config"), config);
  load("main");
}
