// Says whether the window may close. If the page holds a draft, it asks the person instead.
// Not every platform's web view shows confirm(), so the question is an element of the page.
(() => {
  if (dispatchEvent(new Event("beforeunload", { cancelable: true }))) return true;
  if (document.getElementById("closing")) return false;

  /** @type {(tag: string, properties: object, ...children: (Node | string)[]) => any} */
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const stay = make("button", { className: "primary", autofocus: true }, "Keep editing");
  const leave = make("a", { className: "button", href: "mcp-web:close" }, "Discard and close");
  const question = "What you typed is not saved. Close anyway?";
  const buttons = make("div", { className: "buttons" }, stay, leave);
  const dialog = make("dialog", { id: "closing", ariaLabel: question }, question, buttons);
  dialog.style.font = getComputedStyle(document.body).font;
  dialog.style.padding = "1.5rem";
  buttons.style.marginTop = "1rem";
  stay.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  // The pages redraw the body as events arrive.
  document.documentElement.append(dialog);
  dialog.showModal();
  return false;
})();
