//! A quick hash that is the same on every machine. It tells apart contents that differ by
//! accident, and is not cryptographic.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(pub(crate) u64);

impl Fingerprint {
    /// For a given word this is one to one, so a difference is never lost by going on alike.
    #[inline]
    pub(crate) fn with(self, word: u64) -> Self {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ mixed >> 32)
    }

    #[inline]
    pub(crate) fn with_pair(self, [low, high]: [u32; 2]) -> Self {
        self.with(u64::from(low) | u64::from(high) << 32)
    }

    /// Takes in a point, and a number that goes with it.
    #[inline]
    pub(crate) fn with_point(self, point: Vec3, number: u32) -> Self {
        let [x, y, z] = point.to_array().map(f32::to_bits);
        self.with_pair([x, y]).with_pair([z, number])
    }

    pub(crate) fn with_option(self, value: Option<impl Into<u32>>) -> Self {
        self.with(value.map_or(u64::MAX, |value| value.into().into()))
    }
}
