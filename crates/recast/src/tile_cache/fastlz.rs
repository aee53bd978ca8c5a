//! Decompresses FastLZ, levels 1 and 2: runs of literal bytes, and copies of earlier output.

/// The longest distance back that fits an instruction's 13 bits. In level 2 it says that 16 more follow.
const FAR: usize = 0x1fff;
/// The length field of a copy whose length goes on in further bytes.
const LONG: usize = 7;

/// The bytes of a block, unless it is damaged or does not hold exactly `length` of them.
pub(super) fn decompress(block: &[u8], length: usize) -> Option<Vec<u8>> {
    // The first instruction is always a run, so its top bits are free to hold the level.
    let (&first, mut rest) = block.split_first()?;
    let is_level_2 = *[false, true].get(usize::from(first >> 5))?;
    let (mut out, mut instruction) = (Vec::with_capacity(length), first & 0x1f);
    loop {
        let (kind, low) = (usize::from(instruction >> 5), usize::from(instruction & 0x1f));
        if kind == 0 {
            out.extend(rest.split_off(..=low)?);
        } else {
            let mut next = || rest.split_off_first().map(|&byte| usize::from(byte));
            let (mut count, mut goes_on) = (kind + 2, kind == LONG);
            while goes_on && count <= length {
                let more = next()?;
                (count, goes_on) = (count + more, is_level_2 && more == 0xff);
            }
            let mut back = low << 8 | next()?;
            if is_level_2 && back == FAR {
                back += next()? << 8 | next()?;
            }
            // A copy may overlap its own output.
            let start = out.len().checked_sub(back + 1)?;
            (start..start + count).for_each(|at| out.push(out[at]));
        }
        match rest.split_off_first() {
            Some(&next) if out.len() < length => instruction = next,
            next => return (next.is_none() && out.len() == length).then_some(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::decompress;

    #[test]
    fn copies_may_overlap_and_be_long_or_far() {
        assert_eq!(decompress(&[1, b'a', b'b', 0x60, 1, 0, b'c'], 8).unwrap(), b"abababac");
        assert_eq!(decompress(&[0, 7, 0xe0, 0xff, 0], 265).unwrap(), [7; 265]);
        // Three bytes, 9 + 40 × 255 more of the last, and then the first three again.
        let far = (10_212 - 0x2000_u16).to_be_bytes();
        let block = [&[0x22, 1, 2, 3, 0xe0][..], &[0xff; 40], &[0, 0, 0x3f, 0xff], &far].concat();
        assert_eq!(decompress(&block, 10_215).unwrap()[10_210..], [3, 3, 1, 2, 3]);
    }

    #[test]
    fn damage_is_refused() {
        for block in [&[][..], &[3, 1], &[0, 1, 0x20, 1], &[0, 1, 0x40, 0], &[0x43, 1, 2, 3, 4]] {
            assert_eq!(decompress(block, 4), None, "{block:?}");
        }
    }
}
