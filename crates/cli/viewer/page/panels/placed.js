// The volumes, links and seeds of the config: a list to remove them from, and their shapes in the view.

/** @import { ToolContext, Colour, Link, PickedPoint, Point, Settings, Shape, Volume } from "../types.js" */

import { button, byId, element, once, place } from "../dom.js";
import { isSame } from "../editor.js";
import { DrawingBuilder } from "../scene/drawing.js";
import { asPrism, distance, distanceToSegment, meets, signedArea } from "../scene/shapes.js";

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
 * @property {Point} point Where it is.
 * @property {(picked: PickedPoint) => number} rank Of those under a click the lowest is meant. Others have Infinity.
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
 * The smallest volume round the spot is meant. An obstacle may also be clicked on its body.
 * @param {Volume} volume
 * @param {PickedPoint} picked
 */
function rankOf({ shape, effect, margin = 0 }, { point, seenFrom }) {
  const prism = asPrism(shape);
  // The spot may be on the very face that the volume stands on.
  const slack = margin + 1e-4 * distance(point, seenFrom);
  const isHit = meets(prism, [effect === "obstacle" ? seenFrom : point, point], slack);
  return isHit ? Math.abs(signedArea(prism)) : Infinity;
}

/**
 * @param {[Point, Point][]} segments
 * @param {number} reach
 * @returns {PlacedItem["rank"]}
 */
const byDistance = (segments, reach) => (picked) =>
  Math.min(...segments.map((segment) => distanceToSegment(picked.point, segment)).filter((gap) => gap <= reach));

/** @type {(link: Link) => [Point, Point][]} Those of a link between points have no length. */
const edgesOf = ({ start, end, edges }) => edges ?? [[start, start], [end, end]];

/**
 * Goes by value, since the list may have changed since the item was shown.
 * @template Item
 * @param {Item[]} list
 * @param {Item} item
 */
function removeFrom(list, item) {
  const index = list.findLastIndex((other) => isSame(other, item));
  if (index >= 0) list.splice(index, 1);
}

/**
 * @param {Settings} settings
 * @returns {PlacedItem[]}
 */
export function placedItems(settings) {
  const size = settings.agent_height;
  /** @type {PlacedItem[][]} */
  const lists = [
    settings.volumes.map((volume) => ({
      kind: volume.effect === "obstacle" ? "obstacle" : "area",
      name: nameOf(volume, settings),
      point: middleOf(volume.shape),
      rank: (picked) => rankOf(volume, picked),
      draw: (drawing, colour) => drawing.shape(volume.shape, colour, volume.effect === "obstacle" ? 130 : 25),
      remove: ({ volumes }) => removeFrom(volumes, volume),
    })),
    settings.links.map((link) => ({
      kind: "link",
      name: link.edges ? "Wide link" : "Link",
      point: link.start,
      rank: byDistance(edgesOf(link), Math.max(link.radius, 0.5 * size)),
      draw: (drawing, colour) => new Set(edgesOf(link).flat()).forEach((point) => drawing.circle(point, link.radius, colour)),
      remove: ({ links }) => removeFrom(links, link),
    })),
    settings.seeds.map((point) => ({
      kind: "seed",
      name: "Seed",
      point,
      rank: byDistance([[point, point]], 0.5 * size),
      draw: (drawing, colour) => drawing.flag(point, size, colour),
      remove: ({ seeds }) => removeFrom(seeds, point),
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
    const remove = once(button("Remove", () => editor.change(({ settings }) => placed.remove(settings))));
    const where = element("span", { className: "help" }, place(placed.point));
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
