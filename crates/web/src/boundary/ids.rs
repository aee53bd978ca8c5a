//! An index and a generation as one JavaScript number, which has 53 bits.

const INDEX_BITS: u32 = 21;

pub(crate) fn join([index, generation]: [u32; 2]) -> f64 {
    assert!(index >> INDEX_BITS == 0, "there can be at most 2,097,152 agents, links or overrides");
    (u64::from(generation) << INDEX_BITS | u64::from(index)) as f64
}

pub(crate) fn split(id: u64) -> [u32; 2] {
    [id as u32 & ((1 << INDEX_BITS) - 1), (id >> INDEX_BITS) as u32]
}
