// What the browser remembers, where it is allowed to.

/** One named value, in this tab's storage or in the whole browser's.
 * @param {"sessionStorage" | "localStorage"} area @param {string} name */
export const stored = (area, name) => ({
  load() {
    try {
      return JSON.parse(window[area].getItem(name) ?? "null");
    } catch {
      return null;
    }
  },
  /** @param {unknown} value Null forgets it. */
  save(value) {
    try {
      if (value === null) window[area].removeItem(name);
      else window[area].setItem(name, JSON.stringify(value));
    } catch {
      // The page works without it.
    }
  },
});
