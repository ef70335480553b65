// Interpreted at first, and then compiled.
function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function parse(i) {
  const order = JSON.parse(JSON.stringify({ id: i, items: ["a" + i, "b"] }));
  return order.items.filter((item) => /^a\d+7$/.test(item)).length;
}

const end = Date.now() + Number(process.argv[2] ?? 100);
for (let i = 0; Date.now() < end; i++) fib(10 + parse(i));
