// The volumes, links and seeds of the recipe: a list to remove them from, and their shapes in the view.

/** @import { Bench, Colour, Point, Settings, Shape, Volume } from "../types.js" */

import { button, byId, element, place } from "../dom.js";
import { Sketch } from "../scene/sketch.js";

/** @type {Record<string, Colour>} */
const COLOURS = {
  obstacle: [150, 60, 125, 255],
  area: [0, 110, 80, 255],
  link: [12, 32, 56, 255],
  seed: [0, 110, 80, 255],
  bounds: [91, 102, 118, 255],
  pointedAt: [213, 94, 0, 255],
};

/**
 * @typedef {object} Thing
 * @property {"obstacle" | "area" | "link" | "seed"} kind
 * @property {string} name
 * @property {Point[]} points Where it is.
 * @property {(sketch: Sketch, colour: Colour) => void} draw
 * @property {(settings: Settings) => void} remove
 */

/** @param {Shape} shape @returns {Point} */
function middleOf(shape) {
  if ("cylinder" in shape) return shape.cylinder.base;
  const { outline, low } = shape.prism;
  const [x, z] = [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
  return [x, low, z];
}

/**
 * @param {Volume} volume
 * @param {Settings} settings
 */
function nameOf({ effect }, { areas }) {
  if (effect === "obstacle") return "Obstacle";
  return `Area ${areas.find(({ id }) => id === effect.area)?.name ?? effect.area}`;
}

/**
 * @param {Settings} settings
 * @returns {Thing[]}
 */
export function thingsIn(settings) {
  const size = settings.agent_height;
  /** @type {Thing[][]} */
  const lists = [
    settings.volumes.map((volume, index) => ({
      kind: volume.effect === "obstacle" ? "obstacle" : "area",
      name: nameOf(volume, settings),
      points: [middleOf(volume.shape)],
      draw: (sketch, colour) => sketch.shape(volume.shape, colour, volume.effect === "obstacle" ? 130 : 25),
      remove: ({ volumes }) => volumes.splice(index, 1),
    })),
    settings.links.map(({ start, end, radius }, index) => ({
      kind: "link",
      name: "Link",
      points: [start, end],
      draw: (sketch, colour) => [start, end].forEach((point) => sketch.circle(point, radius, colour)),
      remove: ({ links }) => links.splice(index, 1),
    })),
    settings.seeds.map((point, index) => ({
      kind: "seed",
      name: "Seed",
      points: [point],
      draw: (sketch, colour) => sketch.flag(point, size, colour),
      remove: ({ seeds }) => seeds.splice(index, 1),
    })),
  ];
  return lists.flat();
}

/** @param {Bench} bench */
export function showPlaced({ editor, world }) {
  /** @type {Thing[]} */
  let things = [];
  /** @param {Thing} [pointedAt] */
  const draw = (pointedAt) => {
    const sketch = new Sketch();
    for (const thing of things) thing.draw(sketch, COLOURS[thing === pointedAt ? "pointedAt" : thing.kind]);
    const bounds = editor.recipe?.settings.bounds;
    if (bounds) sketch.box(bounds, COLOURS.bounds);
    world.placed.show(sketch.buffers());
  };
  /** @param {Thing} thing */
  const entry = (thing) => {
    const remove = button("Remove", () => editor.change(({ settings }) => thing.remove(settings)));
    const where = element("span", { className: "help" }, place(thing.points[0]));
    const item = element("li", {}, element("span", {}, thing.name, where), remove);
    item.onpointerenter = remove.onfocus = () => draw(thing);
    item.onpointerleave = remove.onblur = () => draw();
    return item;
  };

  editor.listen(() => {
    things = editor.recipe ? thingsIn(editor.recipe.settings) : [];
    const list = [element("h2", {}, "Placed"), element("ul", {}, ...things.map(entry))];
    byId("placed").replaceChildren(...(things.length > 0 ? list : []));
    draw();
  });
}
