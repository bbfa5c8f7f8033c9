const js = require("@eslint/js");
const globals = require("globals");

const PAGE_SCRIPT = "render_crawler/_browser/js";
const REPORT_SCRIPT = "render_crawler/_output/html/js";

// The globals that pages replace, and that natives.js keeps the originals of.
const REPLACED_BY_PAGES = [
  "Array",
  "Boolean",
  "DOMParser",
  "Date",
  "Event",
  "JSON",
  "Map",
  "Math",
  "MutationObserver",
  "Number",
  "Object",
  "Promise",
  "Proxy",
  "Reflect",
  "Set",
  "String",
  "Symbol",
  "URL",
  "WeakMap",
  "WeakSet",
  "clearTimeout",
  "getComputedStyle",
  "performance",
  "requestAnimationFrame",
  "setInterval",
  "setTimeout",
];

module.exports = [
  { ignores: ["**/*", "!eslint.config.js", "!render_crawler/", "!render_crawler/**"] },
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "id-length": ["error", { properties: "never" }],
      "max-depth": ["error", 3],
      "max-len": ["error", 120],
      "max-lines": ["error", 300],
      "no-implicit-coercion": "error",
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-return-assign": ["error", "always"],
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-shadow": "error",
      "no-unused-expressions": "error",
      "no-var": "error",
      "no-void": "error",
      "one-var": ["error", "never"],
      "prefer-const": "error",
      "prefer-rest-params": "error",
    },
  },
  {
    files: ["eslint.config.js"],
    languageOptions: { sourceType: "commonjs" },
  },
  {
    files: ["render_crawler/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: [`${PAGE_SCRIPT}/**/*.js`],
    languageOptions: { sourceType: "commonjs", parserOptions: { ecmaFeatures: { impliedStrict: true } } },
    rules: {
      "no-restricted-globals": [
        "error",
        ...REPLACED_BY_PAGES.map((name) => ({ name, message: "A page may have replaced it. Use natives.js." })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "Program > VariableDeclaration[kind='let']", message: "What changes belongs in state.js." },
      ],
    },
  },
  {
    files: [`${REPORT_SCRIPT}/*.js`],
    languageOptions: { sourceType: "commonjs", parserOptions: { ecmaFeatures: { impliedStrict: true } } },
  },
  {
    // These have finished before any script of the page runs.
    files: [`${PAGE_SCRIPT}/loader.js`, `${PAGE_SCRIPT}/natives.js`],
    rules: { "no-restricted-globals": "off" },
  },
  {
    files: [`${PAGE_SCRIPT}/loader.js`, `${REPORT_SCRIPT}/loader.js`, "render_crawler/_browser/state/*.js"],
    languageOptions: { sourceType: "script" },
  },
];
