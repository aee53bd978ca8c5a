//! A `.nav` file, loaded and streamed, with its checksums put right.

#![no_main]

use detour::{NavMesh, StreamSettings, Streamer, Vec3};

const PREAMBLE: usize = 24;
const INDEX_ENTRY: usize = 48;

fn length_at(bytes: &[u8], place: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(place..)?.first_chunk()?) as usize)
}

fn mend_checksums(bytes: &mut [u8]) -> Option<()> {
    let head_length = length_at(bytes, 16)?;
    let (preamble, rest) = bytes.split_at_mut_checked(PREAMBLE)?;
    let (head, mut tiles) = rest.split_at_mut_checked(head_length)?;
    let index = head.windows(4).position(|tag| tag == b"INDX")?;
    let count = length_at(head, index + 12)?;
    for entry in head.get_mut(index + 16..)?.chunks_exact_mut(INDEX_ENTRY).take(count) {
        let block = tiles.split_off_mut(..length_at(entry, 36)?)?;
        entry[44..].copy_from_slice(&crc32fast::hash(block).to_le_bytes());
    }
    preamble[12..16].copy_from_slice(&crc32fast::hash(head).to_le_bytes());
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    mend_checksums(&mut bytes);
    if let Ok(mesh) = NavMesh::from_bytes(&bytes) {
        navmesh_fuzz::exercise(&mesh);
    }
    if let Ok(mut streamer) = Streamer::new(std::io::Cursor::new(bytes))
        && let Ok(mut mesh) = streamer.empty_mesh()
    {
        // Each end is loaded in turn, so that a path to the other takes the coarse graph.
        let centres: Vec<Vec3> =
            streamer.tiles().map(|(_, [low, high])| low.midpoint(high)).collect();
        let ends = [0, centres.len() * 5 / 9, centres.len().saturating_sub(1)];
        let ends: Vec<Vec3> = ends.iter().filter_map(|&end| centres.get(end).copied()).collect();
        for &from in &ends {
            let _ = streamer.update(&mut mesh, [from], &StreamSettings::new(1.0));
            for &to in &ends {
                let path = mesh.find_path(from, to);
                let rest = path.remainder().map_or(&[][..], |(points, _)| points);
                assert!(path.points().iter().chain(rest).all(|point| point.is_finite()));
            }
            // They follow the streaming from here on.
            mesh.build_tables();
        }
    }
});
