import { spin } from "./work.js";

export function priceCart(items: number[]): number {
  const prices = items.map((item) => spin(item));
  return prices.reduce(function (sum, price) {
    return sum + spin(price % 2);
  }, 0);
}

export class Receipt {
  width: number;

  constructor(width: number) {
    this.width = spin(width);
  }

  get total(): number {
    return spin(this.width % 2);
  }

  render(lines: number): number {
    return spin(lines) + this.total;
  }
}
