// Ticks every listed TODO, keeps menus and the graph's centre in view, and follows a moved TODO.

import { all, inside } from "./dom.js";
import { pages } from "./pages.js";

document.addEventListener("click", (event) => {
  if (!inside(event, "#tick-all")) return;
  for (const box of all("#todo-list [name=tick]:not(:checked)")) box.click();
});

// The menu of a step or a card may open past the edge of what scrolls.
document.addEventListener(
  "toggle",
  (event) => {
    const menu = inside(event, ":is(.steps, .board) .menu[open]");
    menu?.querySelector(".panel")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  },
  { capture: true },
);

all(".graph .centre").at(0)?.scrollIntoView({ block: "center", inline: "center" });

let shownAt = location.href;

// The server sends a whole load on to where the TODO is now. A refresh stays where the person is.
pages.addEventListener("shown", () => {
  if (shownAt !== location.href && all("[data-moved]").length > 0) location.reload();
  shownAt = location.href;
});
