//! Finds where a stretch of alike values ends, several values at a time.

const CHUNK: usize = 8;

/// How many of the first `most` pairs pass `holds`, up to the first that does not.
///
/// It is fastest if both slices go on past `most`, since it can then read whole chunks, which the
/// compiler turns into vector code.
#[inline(always)]
pub(crate) fn count_while<A: Copy, B: Copy>(
    a: &[A],
    b: &[B],
    most: usize,
    holds: impl Fn(A, B) -> bool,
) -> usize {
    let mut count = 0;
    for (a, b) in a.as_chunks::<CHUNK>().0.iter().zip(b.as_chunks::<CHUNK>().0) {
        let passed = (0..CHUNK).fold(0u8, |bits, at| bits | u8::from(holds(a[at], b[at])) << at);
        if passed != u8::MAX || count + CHUNK >= most {
            return most.min(count + passed.trailing_ones() as usize);
        }
        count += CHUNK;
    }
    (count..most).find(|&at| !holds(a[at], b[at])).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_counts_as_a_plain_loop_does() {
        let numbers: Vec<usize> = (0..21).collect();
        for (most, stop) in (0..=21).flat_map(|most| (0..23).map(move |stop| (most, stop))) {
            let count = super::count_while(&numbers, &numbers, most, |a, _| a != stop);
            assert_eq!(count, most.min(stop));
        }
    }
}
