//! The ground that several examples share: a yard of 30 by 30, with a shed in the middle.

use detour::{Error, MeshBuilder, MeshSettings, NavMesh};

pub(crate) fn build() -> Result<NavMesh, Error> {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for (column, row) in (0..9).map(|cell| (cell % 3, cell / 3)).filter(|&cell| cell != (1, 1)) {
        let (x, z) = (10.0 * column as f32, 10.0 * row as f32);
        let outline = [[x, z], [x + 10.0, z], [x + 10.0, z + 10.0], [x, z + 10.0]];
        let corners = outline.map(|[x, z]| builder.add_vertex([x, 0.0, z]));
        builder.add_face(&corners, 0, 1);
    }
    builder.build()
}
