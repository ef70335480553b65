import { spin } from "./work.js";

export const /* "größe 🔎" */ fuzzySearch = (depth: number): number => spin(depth);

export const rank: (depth: number) => number = function (depth) {
  return spin(depth) + 1;
};

export async function fetchAll<T>(
  pages: T[],
): Promise<number> {
  return spin(pages.length);
}

export const chart = {
  render(bars: number) {
    return spin(bars);
  },
  resize: async (bars: number) => spin(bars),
};
