//! Holds the reference levels' meshes against descriptions that a person can read in a diff.

use std::process::Command;

use anyhow::{Result, ensure};

/// Runs the tests below. A difference is left as a `.snap.new` file, unless it is accepted.
pub(crate) fn run(accept: bool) -> Result<()> {
    let mut test = Command::new(env!("CARGO"));
    test.args(["test", "--package", "xtask", "snapshot::"]).current_dir(crate::root());
    let passed =
        test.env("INSTA_UPDATE", if accept { "always" } else { "new" }).status()?.success();
    ensure!(passed, "see the changes with `cargo insta review`, or keep them all with `--accept`");
    Ok(())
}

#[cfg(test)]
mod tests {
    use detour::{NavMesh, Vec3};
    use recast::Removal;

    use crate::assets;

    /// Figures, paths and a map of a level's mesh.
    fn description(name: &str, journeys: &[[[f32; 3]; 2]]) -> String {
        let baked = assets::baked(name).unwrap();
        let mesh = &baked.mesh;
        assert_eq!(mesh.validate().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);

        let mut lines = vec![assets::figures(mesh), String::new()];
        for &reason in Removal::ALL {
            lines
                .push(format!("{:>6.0} m2 removed because {reason}", baked.report.removed(reason)));
        }
        for &[from, to] in journeys {
            let path = mesh.find_path(from, to);
            lines.push(format!(
                "\n{from:?} to {to:?}: {}, {:.1} m",
                path.status(),
                path.plan_length()
            ));
            lines.extend(path.points().iter().map(|point| format!("  {point:.1}")));
        }
        lines.push(
            "\nThe top storey's height in metres, in hex (~ is below 0), with x to the right:"
                .into(),
        );
        lines.extend(map(mesh));
        lines.join("\n")
    }

    /// A character for each half metre along x and each metre along z.
    fn map(mesh: &NavMesh) -> impl Iterator<Item = String> {
        let [low, high] = mesh.bounds().unwrap();
        let symbol = move |x: f32, z: f32| {
            let (foot, mut top) = (Vec3::new(x, low.y, z), None);
            mesh.polygons_in_box(foot, foot.with_y(high.y), mesh.filter(), |polygon| {
                top = top.max(polygon.height_at(foot).map(|height| height.round() as i32));
            });
            match top {
                None => ' ',
                Some(..0) => '~',
                Some(metres) => char::from_digit(metres as u32, 16).unwrap_or('^'),
            }
        };
        (0..high.z.ceil() as u32).map(move |row| {
            let columns = 0..2 * high.x.ceil() as u32;
            let symbols =
                columns.map(|column| symbol(column as f32 / 2.0 + 0.23, row as f32 + 0.47));
            format!("|{}|", symbols.collect::<String>())
        })
    }

    #[test]
    fn citadel() {
        let quay = [8.0, 0.0, 48.0];
        let goals = [[4.0, 12.0, 4.0], [54.0, 8.0, 12.0], [12.0, 0.0, 8.0], [30.0, -1.6, 39.0]];
        insta::assert_snapshot!("citadel", description("citadel", &goals.map(|goal| [quay, goal])));
    }

    #[test]
    fn course() {
        let lanes = [6.0, 16.0, 26.0].map(|x| [[x, 0.0, 10.0], [x, 0.7, 30.5]]);
        insta::assert_snapshot!("course", description("course", &lanes));
    }

    #[test]
    fn hills() {
        insta::assert_snapshot!(
            "hills",
            description("hills", &[[[2.0, 1.0, 5.0], [45.0, 2.0, 40.0]]])
        );
    }
}
