use crate::sample;

/// In each tile, area 0 is three detail triangles on four vertices, and area 5 one triangle.
#[test]
fn triangles_face_up_and_share_vertices_within_an_area() {
    let mesh = sample::tiled([(0, 0), (1, 0)]);
    let surface = mesh.to_triangles();
    assert_eq!(surface.areas, [0, 0, 0, 0, 0, 0, 5, 5]);
    assert_eq!(surface.vertices.len(), 7 + 5);
    let plan_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| surface.vertices[index as usize]);
        (b - a).cross(c - a).y / 2.0
    };
    assert_eq!(surface.triangles.iter().map(plan_area).sum::<f32>(), 200.0);

    let obj = mesh.to_obj();
    let count = |start| obj.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!(["v ", "f ", "o ground", "usemtl area_5"].map(count), [12, 8, 1, 1]);
}

#[test]
fn a_summary_counts_each_area() {
    let summary = sample::plain().summary();
    assert_eq!((summary.tiles, summary.polygons, summary.links, summary.area), (3, 6, 1, 300.0));
    let areas: Vec<_> = summary.areas.iter().map(|each| (&*each.name, each.area)).collect();
    assert_eq!(areas, [("ground", 150.0), ("area_5", 150.0)]);
}
