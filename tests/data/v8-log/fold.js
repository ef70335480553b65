// usage: node --prof-process --preprocess LOG | node fold.js
// Counts ticks by stack, from the addresses as Node.js resolved them.
const { code, ticks } = JSON.parse(require("fs").readFileSync(0));
const stacks = new Map();

function nameOf(entry) {
    if (!entry) return "[unknown]";
    const place = entry.type === "JS" && /^(.*) (?:\S*\/)?(\S+:\d+):\d+$/.exec(entry.name);
    return place ? place[1] || `(anonymous ${place[2]})` : entry.name;
}

for (const { s } of ticks) {
    const names = s.filter((_, i) => i % 2 === 0).map((id) => nameOf(code[id]));
    const stack = names.reverse().join(";");
    stacks.set(stack, (stacks.get(stack) ?? 0) + 1);
}
for (const stack of [...stacks.keys()].sort()) console.log(stack, stacks.get(stack));
