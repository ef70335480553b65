// Iterators, closures and trait objects, mostly inlined at -O.
use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

#[inline(never)]
fn count(words: &[String]) -> usize {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    words.iter().for_each(|word| *counts.entry(word).or_default() += 1);
    counts.into_iter().collect::<BTreeMap<_, _>>().len()
}

fn main() {
    let limit: u128 = std::env::args().nth(1).map_or(100, |ms| ms.parse().unwrap());
    let start = Instant::now();
    let mut sum = 0;
    while start.elapsed().as_millis() < limit {
        let mut words: Vec<String> = (0..2000).map(|i| format!("w{}", (i * 7919 + sum) % 1009)).collect();
        words.sort_by(|a, b| b.cmp(a));
        sum += count(&words);
    }
    std::hint::black_box(sum);
}
