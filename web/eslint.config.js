import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["site/wasm"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["site/*.js"], ignores: ["site/worker.js"], languageOptions: { globals: globals.browser } },
  { files: ["site/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["speed.js"], languageOptions: { globals: globals.node } },
  // Tests hand some of their functions to the page.
  { files: ["tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
