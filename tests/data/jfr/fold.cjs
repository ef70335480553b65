// usage: jfr print --json --stack-depth 2048 FILE | [STATE=REGEX] node fold.cjs EVENT[:FIELD]...
// Folds the JDK's own reading of a recording. An event weighs its field, or else 1.
const fields = new Map(process.argv.slice(2).map((word) => word.split(":")));
const stacks = new Map();

function nameOf({ method }) {
    if (method.descriptor === "()L;") return method.name.replace(/\(0x\w*\)$/, "");
    const owner = method.type.name.replace(/(\$\$Lambda).*/, "$1").replace(/[/.+]\d.*/, "");
    return `${owner.replaceAll("/", ".")}.${method.name}`;
}

for (const { type, values } of JSON.parse(require("fs").readFileSync(0)).recording.events) {
    const event = type.split(".")[1];
    if (!fields.has(event) || !new RegExp(process.env.STATE).test(values.state)) continue;
    let weight = values[fields.get(event)] ?? 1;
    if (typeof weight === "string") weight = Math.round(parseFloat(weight.slice("PT".length)) * 1e9);
    const stack = values.stackTrace?.frames.map(nameOf).reverse().join(";") || "(no stack)";
    stacks.set(stack, (stacks.get(stack) ?? 0) + weight);
}
for (const stack of [...stacks.keys()].sort())
    if (stacks.get(stack)) console.log(stack, stacks.get(stack));
