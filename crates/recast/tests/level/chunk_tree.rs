//! The chunk tree against a search of every triangle.

use proptest::prelude::*;
use recast::glam::{Affine3A, Vec3Swizzles};
use recast::{ChunkTree, Level, Shape, Vec3};

use crate::{corners, seeded};

fn point(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach / 4.0..reach / 4.0, -reach..reach].prop_map(Vec3::from)
}

fn soup() -> impl Strategy<Value = Level> {
    let triangle = (point(20.0), point(8.0), point(8.0)).prop_map(|(a, b, c)| [a, a + b, a + c]);
    prop::collection::vec(triangle, 0..300).prop_map(|triangles| {
        let indices =
            (0..triangles.len() as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]);
        Level::new(triangles.concat(), indices).unwrap()
    })
}

/// Meets the triangle's plane, then asks whether that point is inside.
fn plain_crossing([a, b, c]: [Vec3; 3], from: Vec3, to: Vec3) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let fraction = normal.dot(a - from) / normal.dot(to - from);
    let point = from.lerp(to, fraction);
    let inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
    (inside && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn chunks_hold_every_triangle_once(level in soup(), size in 0usize..40) {
        let tree = ChunkTree::with_chunk_size(&level, size);
        let chunks: Vec<_> = tree.chunks_in_rectangle([-99.0; 3], [99.0; 3]).collect();
        prop_assert!(chunks.iter().all(|chunk| chunk.len() <= size.max(1)));
        let mut all = chunks.concat();
        all.sort();
        prop_assert!(all.into_iter().eq(0..level.triangles().len() as u32));
    }

    #[test]
    fn a_rectangle_finds_exactly_the_triangles_whose_boxes_it_touches(level in soup(), p in point(25.0), q in point(25.0)) {
        let tree = ChunkTree::with_chunk_size(&level, 1);
        let mut found: Vec<u32> = tree.chunks_in_rectangle(p.min(q), p.max(q)).flatten().copied().collect();
        found.sort();
        let touches = |[a, b, c]: [Vec3; 3]| {
            a.min(b).min(c).xz().cmple(p.max(q).xz()).all() && a.max(b).max(c).xz().cmpge(p.min(q).xz()).all()
        };
        let expected: Vec<u32> = (0..).zip(corners(&level)).filter(|(_, t)| touches(*t)).map(|(i, _)| i).collect();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_cast_finds_the_nearest_hit(level in soup(), size in 1usize..20, from in point(25.0), to in point(25.0)) {
        let tree = ChunkTree::with_chunk_size(&level, size);
        let along: Vec<u32> = tree.chunks_along_segment(from, to).flatten().copied().collect();
        let hits: Vec<(f32, usize)> =
            corners(&level).enumerate().filter_map(|(index, t)| Some((plain_crossing(t, from, to)?, index))).collect();
        prop_assert!(hits.iter().all(|&(_, index)| along.contains(&(index as u32))));
        let nearest = hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = tree.cast(&level, from, to);
        prop_assert_eq!(hit.map(|hit| hit.triangle), nearest.map(|(_, index)| index));
        if let (Some(hit), Some((fraction, _))) = (hit, nearest) {
            prop_assert!(hit.point.distance(from.lerp(to, fraction)) < 1e-2);
        }
    }
}

fn flat_grid() -> Level {
    let shape = Shape::HeightMap { heights: vec![1.0; 41 * 41], columns: 41, spacing: [0.3; 2] };
    Level::solid(&shape, Affine3A::IDENTITY).unwrap()
}

#[test]
fn no_segment_slips_between_triangles() {
    let level = flat_grid();
    let tree = ChunkTree::new(&level);
    for [a, b, _] in corners(&level)
        .take(2 * 40 * 40)
        .filter(|t| t.iter().all(|p| p.x.min(p.z) > 0.1 && p.x.max(p.z) < 11.9))
    {
        for (target, slant) in [
            (a, Vec3::Y),
            (a, Vec3::new(0.3, 0.7, 0.1)),
            (a.midpoint(b), Vec3::new(-0.2, 0.5, 0.9)),
        ] {
            let hit = tree.cast(&level, target + slant, target - slant).unwrap();
            assert_eq!((hit.point.y, hit.normal), (1.0, Vec3::Y));
        }
    }
}

#[test]
fn a_segment_passes_over_chunks_that_are_off_its_line() {
    let level = flat_grid();
    let tree = ChunkTree::new(&level);
    let found = tree.chunks_along_segment([0.0; 3], [12.0, 0.0, 12.0]).flatten().count();
    assert!((80..level.triangles().len() / 4).contains(&found), "{found}");
}

#[test]
fn senseless_segments_hit_nothing() {
    let level = flat_grid();
    let tree = ChunkTree::new(&level);
    for end in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(2.0)] {
        assert_eq!(tree.cast(&level, Vec3::splat(2.0), end), None);
    }
    assert_eq!(tree.cast(&Level::default(), [2.0; 3], [2.0, -2.0, 2.0]), None);
}
