import type { Table } from "./data";
import { card, element } from "./dom";

export function tableCard({ title, caption, columns, rows }: Table): HTMLElement {
  const head = element("tr", "", ...columns.map((name) => element("th", "", name)));
  const body = rows.map(({ cells, failed }) =>
    element("tr", failed ? "failed" : "", ...cells.map((cell) => element("td", "", cell))),
  );
  const table = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  const made = card(title, caption, element("div", "scroller", table));
  made.classList.add("wide");
  return made;
}
