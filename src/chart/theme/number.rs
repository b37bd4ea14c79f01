//! Numbers as charts print them.

use crate::text::grouped;

/// A number rounded to `digits` significant digits, with a true minus sign.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{:.*e}", digits - 1, value.abs());
    let size: f64 = scientific.parse().unwrap_or(f64::NAN);
    let text = if size != 0.0 && !(1e-4..1e12).contains(&size) {
        power_of_ten(size)
    } else if size >= 1000.0 && size.fract() == 0.0 {
        grouped(size as u64)
    } else {
        size.to_string()
    };
    if value < 0.0 { format!("−{text}") } else { text }
}

/// A number with `decimals` places, and a sign unless it rounds to zero.
pub(crate) fn signed(value: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", value.abs());
    match size.contains(|digit| ('1'..='9').contains(&digit)) {
        true if value < 0.0 => format!("−{size}"),
        true => format!("+{size}"),
        false => size,
    }
}

/// A share as a percentage with one decimal.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub(crate) fn whole_percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A number as in `2.5×10⁻⁶`.
pub(super) fn power_of_ten(size: f64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let text = format!("{size:e}");
    let Some((mantissa, exponent)) = text.split_once('e') else { return text };
    let raised: String =
        exponent.chars().map(|c| c.to_digit(10).map_or('⁻', |d| RAISED[d as usize])).collect();
    if mantissa == "1" { format!("10{raised}") } else { format!("{mantissa}×10{raised}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_typeset() {
        let shown = [0.1 + 0.2, -2.5, 0.0, 1500.0, 250_000.0, 1e-6, 2.5e-7].map(|value| rounded(value, 6));
        assert_eq!(shown, ["0.3", "−2.5", "0", "1,500", "250,000", "10⁻⁶", "2.5×10⁻⁷"]);
        assert_eq!([1.234, -0.5, -0.001].map(|value| signed(value, 2)), ["+1.23", "−0.50", "0.00"]);
    }
}
