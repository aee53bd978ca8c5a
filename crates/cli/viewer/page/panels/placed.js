// The volumes, links and seeds of the config: a list to remove them from, and their shapes in the view.

/** @import { ToolContext, Colour, Point, Settings, Shape, Volume } from "../types.js" */

import { button, byId, element, place } from "../dom.js";
import { DrawingBuilder } from "../scene/drawing.js";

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
 * @typedef {object} PlacedItem
 * @property {"obstacle" | "area" | "link" | "seed"} kind
 * @property {string} name
 * @property {Point[]} points Where it is.
 * @property {(drawing: DrawingBuilder, colour: Colour) => void} draw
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
 * @returns {PlacedItem[]}
 */
export function placedItems(settings) {
  const size = settings.agent_height;
  /** @type {PlacedItem[][]} */
  const lists = [
    settings.volumes.map((volume, index) => ({
      kind: volume.effect === "obstacle" ? "obstacle" : "area",
      name: nameOf(volume, settings),
      points: [middleOf(volume.shape)],
      draw: (drawing, colour) => drawing.shape(volume.shape, colour, volume.effect === "obstacle" ? 130 : 25),
      remove: ({ volumes }) => volumes.splice(index, 1),
    })),
    settings.links.map(({ start, end, radius }, index) => ({
      kind: "link",
      name: "Link",
      points: [start, end],
      draw: (drawing, colour) => [start, end].forEach((point) => drawing.circle(point, radius, colour)),
      remove: ({ links }) => links.splice(index, 1),
    })),
    settings.seeds.map((point, index) => ({
      kind: "seed",
      name: "Seed",
      points: [point],
      draw: (drawing, colour) => drawing.flag(point, size, colour),
      remove: ({ seeds }) => seeds.splice(index, 1),
    })),
  ];
  return lists.flat();
}

/** @param {ToolContext} context */
export function showPlaced({ editor, viewport }) {
  /** @type {PlacedItem[]} */
  let items = [];
  /** @param {PlacedItem} [pointedAt] */
  const draw = (pointedAt) => {
    const drawing = new DrawingBuilder();
    for (const placed of items) placed.draw(drawing, COLOURS[placed === pointedAt ? "pointedAt" : placed.kind]);
    const bounds = editor.config?.settings.bounds;
    if (bounds) drawing.box(bounds, COLOURS.bounds);
    viewport.placed.show(drawing.buffers());
  };
  /** @param {PlacedItem} placed */
  const entry = (placed) => {
    const remove = button("Remove", () => editor.change(({ settings }) => placed.remove(settings)));
    const where = element("span", { className: "help" }, place(placed.points[0]));
    const item = element("li", {}, element("span", {}, placed.name, where), remove);
    item.onpointerenter = remove.onfocus = () => draw(placed);
    item.onpointerleave = remove.onblur = () => draw();
    return item;
  };

  editor.listen(() => {
    items = editor.config ? placedItems(editor.config.settings) : [];
    const list = [element("h2", {}, "Placed"), element("ul", {}, ...items.map(entry))];
    byId("placed").replaceChildren(...(items.length > 0 ? list : []));
    draw();
  });
}
