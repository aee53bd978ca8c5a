//! The vector stages against plain, slow versions.

use recast::glam::DVec3;
use recast::stages::*;
use recast::{Removal, Settings};

use crate::scenes::{Random, Soup, settings};

fn rasterise(soup: &Soup, settings: &Settings) -> Heightfield {
    let mut rasteriser = Rasteriser::new(TileGrid::new(settings, 0, 0).unwrap());
    rasteriser.add(&soup.level(), &(0..soup.0.len() as u32).collect::<Vec<_>>()).unwrap();
    rasteriser.finish().unwrap().clone()
}

fn cells(grid: &TileGrid) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = grid.width();
    (0..width * width).map(move |cell| (cell % width, cell / width))
}

/// The heights of the part of a triangle over a cell that is wider by `slack`.
fn clipped(
    triangle: [recast::Vec3; 3],
    grid: &TileGrid,
    (x, z): (usize, usize),
    slack: f64,
) -> Option<[f32; 2]> {
    let low = grid.point(x as f64 - slack, 0.0, z as f64 - slack).as_dvec3();
    let high = grid.point(x as f64 + 1.0 + slack, 0.0, z as f64 + 1.0 + slack).as_dvec3();
    let mut shape: Vec<DVec3> = triangle.iter().map(|corner| corner.as_dvec3()).collect();
    for (inward, on) in [(DVec3::X, low), (DVec3::Z, low), (-DVec3::X, high), (-DVec3::Z, high)] {
        let sides =
            (0..shape.len()).map(|corner| (shape[corner], shape[(corner + 1) % shape.len()]));
        shape = sides
            .flat_map(|(a, b)| {
                let (from, to) = ((a - on).dot(inward), (b - on).dot(inward));
                [
                    (from >= 0.0).then_some(a),
                    (from * to < 0.0).then(|| a.lerp(b, from / (from - to))),
                ]
            })
            .flatten()
            .collect();
    }
    shape.iter().map(|corner| [corner.y as f32; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

#[test]
fn spans_hold_the_clipped_triangle_and_little_more() {
    let (mut random, settings) = (Random(3), settings(|settings| settings.tile_size = 12));
    let (mut covered, mut excess) = (0, 0.0);
    for _ in 0..600 {
        let (centre, size) = (random.point([0.0; 3], [3.6; 3]), random.pick(&[0.1, 1.0, 6.0]));
        let mut triangle = [(); 3].map(|()| centre + random.point([-size; 3], [size; 3]));
        if random.pick(&[false, false, true]) {
            triangle[2] = triangle[1].with_y(triangle[2].y);
        }
        let field = rasterise(&Soup(vec![triangle]), &settings);
        for cell in cells(field.grid()) {
            let span = field.column(cell.0, cell.1).next();
            let Some([low, high]) = clipped(triangle, field.grid(), cell, -0.01) else {
                assert!(span.is_none() || clipped(triangle, field.grid(), cell, 0.01).is_some());
                continue;
            };
            let span = span.expect("a touched cell is solid");
            assert_eq!(span.ground.is_some(), field.grid().is_gentle(triangle));
            assert!(
                span.low <= low + 1e-3 && span.high >= high - 1e-3,
                "{span:?} against {low} to {high}"
            );
            (covered, excess) = (covered + 1, excess + (span.high - span.low) - (high - low));
        }
    }
    // Rounding to cells alone adds one cell height on average.
    assert!(covered > 10_000 && excess / (covered as f32) < 1.5 * 0.2, "{excess} over {covered}");
}

/// A floor with shelves over it, in no order of height.
fn shelves(seed: u64, count: usize, top: f32) -> Soup {
    let mut random = Random(seed);
    (0..count).fold(Soup::default().floor([-3.0, -3.0], [9.0, 9.0], 0.0), |soup, _| {
        let corner = random.point([-3.0, 0.0, -3.0], [8.0, top, 8.0]);
        soup.floor(
            [corner.x, corner.z],
            [corner.x + random.between(0.2, 4.0), corner.z + random.between(0.2, 4.0)],
            corner.y * corner.y / top,
        )
    })
}

/// Columns of up to some sixty storeys, beside columns of other counts.
fn tower(seed: u64) -> Soup {
    shelves(seed, 2500, 300.0)
}

#[test]
fn columns_equal_a_plain_merge_of_each_triangles_spans() {
    hold_columns(&shelves(5, 60, 14.0));
    assert!(hold_columns(&tower(5)) > 50);
}

/// Gives the most spans in a column.
fn hold_columns(soup: &Soup) -> usize {
    let settings = settings(|settings| settings.tile_size = 20);
    let field = rasterise(soup, &settings);
    let singles: Vec<Heightfield> =
        soup.0.iter().map(|&triangle| rasterise(&Soup(vec![triangle]), &settings)).collect();
    for (x, z) in cells(field.grid()) {
        let mut spans: Vec<[f32; 2]> = singles
            .iter()
            .flat_map(|single| single.column(x, z))
            .map(|span| [span.low, span.high])
            .collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|upper, lower| {
            let close = upper[0] - lower[1] < 1.999;
            lower[1] = if close { lower[1].max(upper[1]) } else { lower[1] };
            close
        });
        assert_eq!(field.column(x, z).map(|span| [span.low, span.high]).collect::<Vec<_>>(), spans);
    }
    cells(field.grid()).map(|(x, z)| field.column(x, z).count()).max().unwrap()
}

#[test]
fn ledges_equal_a_plain_look_at_the_four_neighbours() {
    hold_ledges(&shelves(9, 60, 14.0));
    hold_ledges(&tower(9));
}

fn hold_ledges(soup: &Soup) {
    let field = rasterise(
        soup,
        &settings(|settings| (settings.fit, settings.tile_size) = (recast::Fit::Cells, 20)),
    );
    let floors = Floors::new(&field);
    // Each gap as its floor and ceiling in cells, from the endless one under everything.
    let gaps = |x: usize, z: usize| {
        let ends = field
            .column(x, z)
            .flat_map(|span| [span.low, span.high])
            .map(|height| (height / 0.2).round() as i32);
        let ends: Vec<i32> = [-9999].into_iter().chain(ends).chain([9999]).collect();
        ends.chunks(2).map(|gap| [gap[0], gap[1]]).collect::<Vec<_>>()
    };
    let mut ledges = 0;
    for (x, z) in cells(field.grid()) {
        for (floor, &[bottom, top]) in floors.column(x, z).zip(&gaps(x, z)[1..]) {
            let around = [
                gaps(x + 1, z),
                gaps(x.wrapping_sub(1), z),
                gaps(x, z + 1),
                gaps(x, z.wrapping_sub(1)),
            ]
            .concat();
            let open = around.iter().filter(|gap| gap[1].min(top) - gap[0].max(bottom) > 10);
            let rises: Vec<i32> =
                open.map(|gap| gap[0] - bottom).filter(|&rise| rise <= 4).chain([0]).collect();
            let is_ledge = rises.iter().max().unwrap() - rises.iter().min().unwrap() > 4;
            assert_eq!(floor.removal, is_ledge.then_some(Removal::Ledge), "at {x}, {z}");
            ledges += usize::from(is_ledge);
        }
    }
    assert!(ledges > 200);
}

#[test]
fn distances_equal_the_chamfer_distance_to_the_nearest_edge() {
    let mut random = Random(2);
    let soup = (0..9).fold(Soup::default().floor([0.0, 0.0], [15.0, 15.0], 0.0), |soup, _| {
        let corner = random.point([0.0; 3], [14.0, 0.0, 14.0]);
        soup.cuboid(corner.into(), (corner + recast::Vec3::new(0.2, 1.5, 0.2)).into())
    });
    let surface = Surface::new(&Floors::new(&rasterise(&soup, &Settings::default())));
    let (distances, spans) = (DistanceField::new(&surface), surface.spans().collect::<Vec<_>>());
    let taken: std::collections::BTreeSet<[usize; 2]> =
        spans.iter().map(|span| span.cell).collect();
    let at_edge = |&&[x, z]: &&[usize; 2]| {
        [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].iter().any(|cell| !taken.contains(cell))
    };
    let edges: Vec<_> = taken.iter().filter(at_edge).collect();
    for span in spans {
        let steps =
            edges.iter().map(|edge| [0, 1].map(|axis| edge[axis].abs_diff(span.cell[axis])));
        let least = steps.map(|[x, z]| 2 * x.max(z) + x.min(z)).min().unwrap();
        assert!((distances.get(span.index).unwrap() - 0.15 * least as f32).abs() < 1e-4);
    }
}
