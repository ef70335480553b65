export function spin(seed: number): number {
  const end = Date.now() + 8;
  while (Date.now() < end) seed = Math.sqrt(seed + 1);
  return seed;
}
