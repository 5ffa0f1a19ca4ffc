// Ticks every listed TODO, centres the graph, and follows a link to one that was moved.

import { all, inside } from "./dom.js";
import { pages } from "./pages.js";

document.addEventListener("click", (event) => {
  if (!inside(event, "#tick-all")) return;
  for (const box of all("#todo-list [name=tick]:not(:checked)")) box.click();
});

all(".graph .centre").at(0)?.scrollIntoView({ block: "center", inline: "center" });

let shownAt = location.href;

// The server sends a whole load on to where the TODO is now. A refresh stays where the person is.
pages.addEventListener("shown", () => {
  if (shownAt !== location.href && all("[data-moved]").length > 0) location.reload();
  shownAt = location.href;
});
