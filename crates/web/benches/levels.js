// The benchmark's levels, as the flat arrays that all three libraries take.

export function random(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

export function merge(parts) {
  const [positions, indices] = [[], []];
  for (const part of parts) {
    const first = positions.length / 3;
    for (const value of part.positions) positions.push(value);
    const own = part.indices ?? Array(part.positions.length / 3).keys();
    for (const index of own) indices.push(first + index);
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

const heightAt = (x, z) => 3 * Math.sin(x / 31) * Math.cos(z / 23);

/** Four walls and a pitched roof, too steep to stand on. */
export function house(x, z, width = 8, depth = 6) {
  const y = heightAt(x, z);
  const ring = (height) =>
    [
      [x, z],
      [x, z + depth],
      [x + width, z + depth],
      [x + width, z],
    ].flatMap(([x, z]) => [x, y + height, z]);
  const sides = [0, 1, 2, 3].map((corner) => [corner, (corner + 1) % 4]);
  return {
    positions: [...ring(-3), ...ring(4), x + width / 2, y + 14, z + depth / 2],
    indices: sides.flatMap(([a, b]) => [a, b, b + 4, a, b + 4, a + 4, a + 4, b + 4, 8]),
  };
}

/** Hills on a grid of 2 m with a house in each 200 m², and 20 more houses that go up later. */
export function town(side) {
  const [count, ground, next] = [side / 2 + 1, { positions: [], indices: [] }, random(12345)];
  for (let vertex = 0; vertex < count * count; vertex++) {
    const [x, z] = [2 * (vertex % count), 2 * Math.floor(vertex / count)];
    ground.positions.push(x, heightAt(x, z), z);
    if (x < side && z < side)
      ground.indices.push(...[0, count, count + 1, 0, count + 1, 1].map((step) => vertex + step));
  }
  const anyHouse = () => house(next() * (side - 12), next() * (side - 12), 3 + 8 * next(), 3 + 8 * next());
  const houses = (length) => Array.from({ length }, anyHouse);
  return { level: merge([ground, ...houses((side * side) / 200)]), houses: houses(20) };
}
