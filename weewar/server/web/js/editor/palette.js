// The tool, the colour and what the brush paints. The form's radio buttons are the state.

/** @import {Brush, Names} from "./brush.js" */
/** @import {Cell} from "./sketch.js" */
import { byId, setText } from "../dom.js";

export class Palette {
  /** Called with what has been chosen, in words. @type {(label: string) => void} */
  onChange = () => {};
  #form = /** @type {HTMLFormElement} */ (byId("palette"));
  #names;

  /** @param {Names} names */
  constructor(names) {
    this.#names = names;
    const first = { tool: "brush", size: "0", seat: names.seats[0], brush: "terrain:Woods" };
    for (const [group, value] of Object.entries(first)) this.#group(group).value = value;
    this.#form.onchange = ({ target }) =>
      this.#changed(/** @type {HTMLInputElement} */ (target).name);
    this.#changed("tool");
  }

  /** @param {string} name */
  #group(name) {
    return /** @type {RadioNodeList} */ (this.#form.elements.namedItem(name));
  }

  get tool() {
    return this.#group("tool").value;
  }

  /** @returns {Brush} */
  get brush() {
    const [layer, name, direction] = this.#group("brush").value.split(":");
    const seat = this.#group("seat").value || null;
    return { layer, name: name || null, direction: direction ?? null, seat };
  }

  /** Units and buildings are placed one at a time. */
  get radius() {
    const { layer, name } = this.brush;
    const isSingle = name && (layer === "unit" || this.#names.buildings.includes(name));
    return isSingle || this.tool !== "brush" ? 0 : Number(this.#group("size").value);
  }

  /** @param {string} group @param {string} value */
  choose(group, value) {
    this.#group(group).value = value;
    this.#changed(group);
    // On a narrow screen, the brushes are in rows that scroll.
    this.#form
      .querySelector(`[name=${group}]:checked`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Goes on to another choice of a group, among those whose values begin alike.
   * @param {string} group @param {number} by @param {string} prefix */
  step(group, by, prefix = "") {
    const radios = this.#group(group);
    const values = [...radios].map((it) => it.value).filter((it) => it.startsWith(prefix));
    const now = values.indexOf(radios.value);
    this.choose(group, values[now < 0 ? 0 : (now + by + values.length) % values.length]);
  }

  /** Takes up what is on a hex. @param {Cell} cell */
  pick({ terrain, direction, owner, unit }) {
    const hasColour = unit || this.#names.buildings.includes(`${terrain}`);
    if (hasColour) this.#group("seat").value = unit?.[1] ?? owner ?? "";
    const way = terrain === "Bridge" ? `:${direction ?? "ew"}` : "";
    this.choose("brush", unit ? `unit:${unit[0]}` : `terrain:${terrain ?? ""}${way}`);
  }

  /** @param {string} group */
  #changed(group) {
    if (group === "brush" && this.tool !== "fill") this.#group("tool").value = "brush";
    const { layer, name, seat } = this.brush;
    // A unit is always somebody's.
    if (layer === "unit" && name && !seat) {
      if (group === "seat") this.#group("brush").value = `terrain:${this.#names.buildings[0]}`;
      else this.#group("seat").value = this.#names.seats[0];
    }
    for (const art of this.#form.querySelectorAll(".art")) {
      const nobody = art.matches(".unit") ? this.#names.seats[0] : "nobody";
      const colour = `seat-${this.brush.seat ?? nobody}`;
      art.setAttribute("class", `${art.getAttribute("class")}`.replace(/seat-\w+/, colour));
    }
    const label = (/** @type {string} */ of) =>
      [...this.#group(of)].find((it) => it.checked)?.parentElement?.title ?? "";
    const isUnit = this.brush.layer === "unit";
    setText(byId("terrain-name"), isUnit ? "" : label("brush"));
    setText(byId("unit-name"), isUnit ? label("brush") : "");
    byId("board").dataset.tool = this.tool;
    this.onChange(label(group));
  }
}
