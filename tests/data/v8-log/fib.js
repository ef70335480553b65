// Calls that are interpreted, then optimised, then deoptimised.
function fib(n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function add(a, b) {
    return a + b;
}

function sum(items) {
    return items.reduce((total, item) => add(total, item));
}

function main() {
    fib(33);
    const numbers = Array.from({ length: 10000 }, (_, i) => i);
    for (let i = 0; i < 400; i++) sum(numbers);
    for (let i = 0; i < 30; i++) sum(numbers.map(String));
}

main();
