// Prints, as JSON, the names that the given installations declare, and that Node has.
// `python -m scripts.js_platform` runs it.
const path = require("node:path");
const { builtinModules, createRequire } = require("node:module");

const folders = process.argv.slice(2).map((folder) => path.resolve(folder));
const load = createRequire(path.join(folders[0], "package.json"));
const ts = load("typescript");
const globals = new Set();
const modules = {};

function add(specifier, names) {
  const key = specifier.replace(/^node:/, "");
  modules[key] = [...(modules[key] ?? []), ...names];
}

for (const folder of folders) {
  const entry = path.join(folder, "node_modules/@types/node/index.d.ts");
  const lib = ["esnext", "dom", "webworker", "scripthost"].map((name) => `lib.${name}.d.ts`);
  const program = ts.createProgram([entry], { lib, types: [] });
  const checker = program.getTypeChecker();
  const meanings = ts.SymbolFlags.Value | ts.SymbolFlags.Type | ts.SymbolFlags.Namespace;
  for (const symbol of checker.getSymbolsInScope(program.getSourceFile(entry), meanings)) {
    globals.add(symbol.name);
  }
  for (const module of checker.getAmbientModules()) {
    const symbols = checker.getExportsAndPropertiesOfModule(module);
    add(JSON.parse(module.name), symbols.map((symbol) => symbol.name));
  }
}
// The running Node has names that the declarations leave out.
for (const name of builtinModules.filter((one) => one in modules)) {
  let value = require(name);
  for (; value && value !== Object.prototype; value = Object.getPrototypeOf(value)) {
    add(name, Object.getOwnPropertyNames(value));
  }
}
const members = {};
for (const type of [Array, String, Number, Object, Date, RegExp]) {
  members[type.name] = Object.getOwnPropertyNames(type.prototype);
}
const environments = load("globals");
process.stdout.write(JSON.stringify({ globals: [...globals], modules, members, environments }));
