//! Small reference levels that each show one thing.

use detour::glam::vec3;

use super::model::Model;

/// Steps, slopes, ceilings and gaps on both sides of what the default agent manages.
pub(super) fn course() -> String {
    let mut model =
        Model::new("Steps, slopes, ceilings and gaps, easy to impossible. Metres, Y up.");
    model.object("Floor", "Paving");
    model.block([0.0, -0.5, 0.0], [32.0, 0.0, 36.0]);
    let lanes = [3.0, 13.0, 23.0];
    for (x, height) in lanes.into_iter().zip([0.3, 0.7, 1.3]) {
        model.object(&format!("Step_{height}"), "Sandstone");
        model.block([x, 0.0, 28.0], [x + 6.0, height, 33.0]);
    }
    for (x, degrees) in lanes.into_iter().zip([20.0_f32, 40.0, 55.0]) {
        model.object(&format!("Slope_{degrees}"), "Sandstone");
        let rise = 3.0 * libm::tanf(degrees.to_radians());
        let outline = [[0.0, 0.0], [3.0, rise], [7.0, rise], [7.0, rise - 0.3], [3.0, rise - 0.3]];
        model.placed(vec3(x, 0.0, 0.0), 0.0, |model| model.profile(&outline, 2.0..7.0));
    }
    for (x, clearance) in lanes.into_iter().zip([3.0, 2.4, 1.6]) {
        model.object(&format!("Ceiling_{clearance}"), "Wood");
        model.block([x, clearance, 12.0], [x + 6.0, clearance + 0.2, 14.0]);
    }
    for (x, gap) in lanes.into_iter().zip([3.0, 2.0, 0.9]) {
        model.object(&format!("Gap_{gap}"), "Marble");
        model.block([x, 0.0, 21.0], [x + 3.0 - gap / 2.0, 2.5, 21.5]);
        model.block([x + 3.0 + gap / 2.0, 0.0, 21.0], [x + 6.0, 2.5, 21.5]);
    }
    model.finish()
}

/// Ground that is nowhere flat, for the detail mesh.
pub(super) fn hills() -> String {
    let height = |x: f32, z: f32| {
        2.2 * libm::sinf(x / 6.0) * libm::cosf(z / 7.0) + 0.9 * libm::sinf((x + 2.0 * z) / 9.0)
    };
    let mut model = Model::new("Rolling ground with standing stones. Metres, Y up.");
    model.object("Ground", "Grass");
    model.ground(48, 3, height);
    model.object("Stones", "Sandstone");
    for (x, z) in [(9.0, 12.0), (22.0, 20.0), (27.0, 24.0), (36.0, 10.0), (15.0, 37.0)] {
        model.column(vec3(x, height(x, z) - 1.0, z), [1.4, 0.7], 4.5, 5);
    }
    model.finish()
}
