type Tags = HTMLElementTagNameMap;

/** Strings become text nodes, so nothing from a user's file is ever parsed as markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const made = element("button", className, label);
  made.addEventListener("click", onClick);
  return made;
}

/** A button whose picture comes from the style sheet. */
export function iconButton(icon: string, name: string, onClick: () => void): HTMLButtonElement {
  const made = button("", onClick, `icon ${icon}`);
  made.ariaLabel = made.title = name;
  return made;
}

/** A button that stays pressed. It reports its first state too. */
export function toggle(label: string, on: boolean, onChange: (on: boolean) => void) {
  const set = (state: boolean) => {
    made.ariaPressed = String(state);
    onChange(state);
  };
  const made = button(label, () => set(made.ariaPressed !== "true"));
  set(on);
  return made;
}

export function menu(
  name: string,
  choices: string[],
  first: number,
  onChange: (i: number) => void,
) {
  const made = element("select", "", ...choices.map((choice) => element("option", "", choice)));
  made.ariaLabel = made.title = name;
  made.selectedIndex = first;
  made.addEventListener("change", () => onChange(made.selectedIndex));
  return made;
}

export function slider(name: string, last: number, onInput: (value: number) => void) {
  const made = element("input");
  Object.assign(made, { type: "range", min: 0, max: last, value: 0, ariaLabel: name });
  made.addEventListener("input", () => onInput(made.valueAsNumber));
  return made;
}

export function card(title: string, aside: Node | string, ...children: Node[]): HTMLElement {
  const head = element("header", "", element("h3", "", title), element("span", "aside", aside));
  return element("section", "card", head, ...children);
}

/** Calls `build` once, when `target` first comes near the screen. */
export function whenSeen(target: Element, build: () => void): void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      build();
    },
    { rootMargin: "100px" },
  );
  observer.observe(target);
}
