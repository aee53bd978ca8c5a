use std::io::Cursor;

use crate::folder::Folder;

/// How many pixels of a plan of the yard have the path's full colour.
fn path_pixels(folder: &Folder, flags: &str) -> usize {
    folder.json(&format!("render {flags} -o plan.png --size 400x200 --azimuth 0 --elevation 90"));
    let mut reader = png::Decoder::new(Cursor::new(folder.read("plan.png"))).read_info().unwrap();
    let mut pixels = vec![0; 400 * 200 * 3];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().buffer_size(), pixels.len());
    pixels.chunks(3).filter(|pixel| *pixel == [255, 92, 56]).count()
}

#[test]
fn a_storey_hides_the_path_under_it_until_it_is_cut_away() {
    let folder = Folder::baked();
    for source in ["yard.obj", "yard.nav --level yard.obj"] {
        let under_deck = format!("{source} --from 1.5,0,3 --to 4.5,0,3");
        assert_eq!(path_pixels(&folder, &under_deck), 0);
        assert!(path_pixels(&folder, &format!("{under_deck} --cut 3")) > 100);
        assert!(path_pixels(&folder, &format!("{source} --from 1.5,4,3 --to 4.5,4,3")) > 100);
    }
}

#[test]
fn a_level_that_does_not_bake_is_still_drawn() {
    let folder = Folder::new();
    folder.complains("render yard.obj -o yard.png --size 64x64 --up z", 0, "warning");
    assert!(folder.read("yard.png").starts_with(b"\x89PNG"));
    folder.complains("render yard.obj -o yard.png --size 9000x64", 2, "4096");
}

#[test]
fn stages_of_the_bake_give_pictures_of_their_own() {
    let folder = Folder::baked();
    for stage in ["regions", "contours"] {
        folder.json(&format!("render yard.obj -o {stage}.png --size 120x80 --stage {stage}"));
    }
    assert_ne!(folder.read("regions.png"), folder.read("contours.png"));
    folder.complains("render yard.nav -o yard.png --stage regions", 2, "needs a level");
}
