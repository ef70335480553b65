import js from "@eslint/js";
import globals from "globals";

export default [
  // The second is what a bundler wrote.
  { ignores: ["build*/", "tests/data/source-maps/inline/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**/*.{js,cjs,mjs}", "bench/**/*.js", "examples/**/*.{js,cjs,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
