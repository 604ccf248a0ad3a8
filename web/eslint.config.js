import js from "@eslint/js";
import globals from "globals";

const workers = ["worker", "helper", "crew", "program", "candidates"].map((name) => `page/${name}.js`);

export default [
  { ignores: ["wasm", "site/built"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["page/*.js"], ignores: workers, languageOptions: { globals: { ...globals.browser, MANUAL: "readonly" } } },
  { files: workers, languageOptions: { globals: globals.worker } },
  // Tests and the benchmark hand some of their functions to the page.
  { files: ["*.js", "tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
