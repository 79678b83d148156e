//! Arithmetic that gives the same bits on every platform.

/// e to the power `x`, to about five digits. The system's `exp` may round differently from one
/// machine to the next, and then shards of one run would play different games.
#[inline]
pub(crate) fn exp(x: f32) -> f32 {
    let power = x.clamp(-80.0, 80.0) * std::f32::consts::LOG2_E;
    let whole = (power + 127.5) as i32;
    let rest = (power - (whole - 127) as f32) * std::f32::consts::LN_2;
    let series = 1.0
        + rest
            * (1.0
                + rest
                    * (1.0 / 2.0
                        + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits((whole as u32) << 23)
}

#[test]
fn exp_agrees_with_the_standard_library() {
    for x in (-700..700).map(|tenths| tenths as f32 / 10.0) {
        assert!((exp(x) / x.exp() - 1.0).abs() < 2e-5, "{x}");
    }
}
