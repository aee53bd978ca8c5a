//! Finds the pixels that a triangle or a stroke covers, and its depth at each.
//!
//! Coordinates are the camera's: pixels, with the centre of the first at (0.5, 0.5).

use std::ops::Range;

use detour::Vec3;

/// A value for each pixel, row by row.
#[derive(Clone, Debug)]
pub(super) struct Grid<T> {
    pub(super) size: [usize; 2],
    pub(super) values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(super) fn filled(size: [usize; 2], value: T) -> Self {
        Self { size, values: vec![value; size[0] * size[1]] }
    }

    /// The value under a point, if the point is in the picture.
    pub(super) fn at(&self, x: f32, y: f32) -> Option<T> {
        let (column, row) = (x as usize, y as usize);
        let inside = x >= 0.0 && y >= 0.0 && column < self.size[0] && row < self.size[1];
        inside.then(|| self.values[row * self.size[0] + column])
    }
}

/// The centre of the pixel with this index, at a depth.
pub(super) fn pixel_centre(size: [usize; 2], pixel: usize, depth: f32) -> Vec3 {
    Vec3::new((pixel % size[0]) as f32 + 0.5, (pixel / size[0]) as f32 + 0.5, depth)
}

/// The pixels whose centres lie from `low` up to `high`, among `count`.
fn between(low: f32, high: f32, count: usize) -> Range<usize> {
    let first_after = |edge: f32| ((edge - 0.5).ceil() as usize).min(count);
    first_after(low)..first_after(high)
}

/// Calls `visit` with the index and depth of each pixel in a triangle.
pub(super) fn fill(size: [usize; 2], mut corners: [Vec3; 3], mut visit: impl FnMut(usize, f32)) {
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    for row in between(top.y, bottom.y, size[1]) {
        let y = row as f32 + 0.5;
        let crossing = |a: Vec3, b: Vec3| a.lerp(b, (y - a.y) / (b.y - a.y));
        let long = crossing(top, bottom);
        let short = if y < middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
        let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
        let slope = (right.z - left.z) / (right.x - left.x);
        for column in between(left.x, right.x, size[0]) {
            visit(row * size[0] + column, left.z + slope * (column as f32 + 0.5 - left.x));
        }
    }
}

/// Calls `visit` with the index and depth of each pixel within `radius` of a segment.
pub(super) fn stroke(
    size: [usize; 2],
    [from, to]: [Vec3; 2],
    radius: f32,
    mut visit: impl FnMut(usize, f32),
) {
    let along = (to - from).truncate();
    for row in between(from.y.min(to.y) - radius, from.y.max(to.y) + radius, size[1]) {
        // Only the part of the segment within a radius of this row can reach it.
        let y = row as f32 + 0.5;
        let x_at = |y: f32| from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0);
        let (a, b) =
            if along.y == 0.0 { (from.x, to.x) } else { (x_at(y - radius), x_at(y + radius)) };
        for column in between(a.min(b) - radius, a.max(b) + radius, size[0]) {
            let offset = (Vec3::new(column as f32 + 0.5, y, 0.0) - from).truncate();
            let share = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            if (offset - along * share).length_squared() <= radius * radius {
                visit(row * size[0] + column, from.z + (to.z - from.z) * share);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_cover_a_square_exactly_once() {
        let corner = |x: f32, y: f32| Vec3::new(x, y, x);
        let [a, b, c, d] = [corner(1., 1.), corner(5., 1.), corner(5., 5.), corner(1., 5.)];
        let mut visits = Grid::filled([6, 6], 0);
        for triangle in [[a, b, c], [a, c, d]] {
            fill([6, 6], triangle, |pixel, depth| {
                assert!((depth - pixel_centre([6, 6], pixel, 0.0).x).abs() < 1e-5);
                visits.values[pixel] += 1;
            });
        }
        for (pixel, &count) in visits.values.iter().enumerate() {
            let inside = (1..5).contains(&(pixel % 6)) && (1..5).contains(&(pixel / 6));
            assert_eq!(count, i32::from(inside), "pixel {pixel}");
        }
    }
}
