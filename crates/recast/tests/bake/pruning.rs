//! Seed points.

use recast::detour::Link;
use recast::{Baker, Removal, Settings, Vec3};

use crate::scenes::{Soup, heights, settings};

fn closed_box_across_a_border() -> Soup {
    Soup::default().floor([0.0, 0.0], [36.0, 18.0], 0.0).cuboid([16.0, 0.0, 6.0], [22.0, 6.0, 12.0])
}

#[test]
fn a_seed_outside_a_closed_box_removes_its_floor_and_its_roof() {
    let soup = closed_box_across_a_border();
    let whole = soup.bake(&Settings::default());
    assert_eq!(heights(&whole, 18.0, 9.1), [0.0, 6.0]);

    let seeded = settings(|settings| settings.seeds.push(Vec3::new(3.0, 0.0, 3.0)));
    let pruned = soup.bake(&seeded);
    assert_eq!((heights(&pruned, 18.0, 9.1), heights(&pruned, 20.0, 9.1)), (vec![], vec![]));
    assert_eq!(pruned.islands().count(), 1);
    let report = Baker::new(&seeded).unwrap().bake(&soup.level()).unwrap().report;
    assert!(
        (f64::from(report.removed(Removal::Pruned)) - (whole.plan_area() - pruned.plan_area()))
            .abs()
            < 1e-3
    );
}

#[test]
fn only_a_link_that_leads_there_keeps_the_roof() {
    let (ground, roof) = ([14.0, 0.0, 9.0], [18.0, 6.0, 9.0]);
    for (link, kept) in [
        (Link::new(ground, roof).one_way(), vec![6.0]),
        (Link::new(roof, ground).one_way(), vec![]),
    ] {
        let mesh = closed_box_across_a_border().bake(&settings(|settings| {
            (settings.seeds, settings.links) = (vec![Vec3::new(3.0, 0.0, 3.0)], vec![link]);
        }));
        assert_eq!(mesh.link_count(), kept.len());
        assert_eq!(heights(&mesh, 18.0, 9.1), kept);
    }
}
