import { priceCart, Receipt } from "./cart.js";
import { chart, fetchAll, fuzzySearch, rank } from "./search.js";

function main(): void {
  priceCart([1, 2]);
  new Receipt(1).render(2);
  fuzzySearch(1);
  rank(1);
  fetchAll([1]);
  chart.render(1);
  chart.resize(1);
}

main();
