// Runs the report's script. Every other file in this folder is a CommonJS module, which assets.py wraps in a function.

/* exported runModules */

/**
 * @typedef {{ exports: object }} Module
 * @typedef {(require: (name: string) => object, module: Module) => void} ModuleBody
 */

/** @param {Record<string, ModuleBody>} bodies By the name that `require` is given, such as "./routes". */
function runModules(bodies) {
  /** @type {Record<string, Module>} */
  const modules = {};

  /** @param {string} name */
  function load(name) {
    if (!(name in modules)) {
      modules[name] = { exports: {} };
      bodies[name](load, modules[name]);
    }
    return modules[name].exports;
  }

  load("./main");
}
