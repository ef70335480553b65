function isPrime(n) {
    for (let d = 2; d * d <= n; d++) if (n % d === 0) return false;
    return true;
}

function listPrimes(limit) {
    const found = [];
    for (let n = 2; n < limit; n++) if (isPrime(n)) found.push({ n });
    return found;
}

globalThis.kept = [100000, 200000].map((limit) => listPrimes(limit));
