//! Numbers as people read them.

use crate::harness::Sample;

/// With commas between the thousands.
pub fn count(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", self::count(thousands), count % 1000),
    }
}

/// Such as `2.50x`.
pub fn ratio(ratio: f64) -> String {
    format!("{}x", three_digits(ratio))
}

/// Seconds, in the unit that suits them.
pub fn time(seconds: f64) -> String {
    let (scale, unit) = unit_for(seconds);
    format!("{} {unit}", three_digits(seconds * scale))
}

/// Wall time, with CPU time in brackets.
pub(super) fn times(Sample { wall, cpu }: Sample) -> String {
    let (scale, unit) = unit_for(wall);
    format!("{} ({}) {unit}", three_digits(wall * scale), three_digits(cpu * scale))
}

fn unit_for(seconds: f64) -> (f64, &'static str) {
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")];
    units.into_iter().find(|(scale, _)| seconds.abs() * scale >= 0.9995).unwrap_or((1e9, "ns"))
}

fn three_digits(value: f64) -> String {
    let decimals = [99.95, 9.995].into_iter().filter(|&bound| value.abs() < bound).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_get_commas_units_and_three_digits() {
        assert_eq!([0, 999, 10_000_050].map(count), ["0", "999", "10,000,050"]);
        assert_eq!([2.5, 0.0123, 4.56e-7].map(time), ["2.50 s", "12.3 ms", "456 ns"]);
        assert_eq!([0.09999, 0.99999].map(time), ["100 ms", "1.00 s"]);
    }
}
