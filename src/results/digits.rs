//! Numbers as decimal text. A table's numbers differ in length at random, so this neither loops nor branches on it.

/// The three digits of each number below 1,000, one in a byte, with the first in the lowest.
static TRIPLES: [u32; 1000] = {
    let (mut triples, mut number) = ([0; 1000], 0);
    while number < 1000 {
        triples[number as usize] = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16;
        number += 1;
    }
    triples
};

/// Appends the first `length` of the `bytes`. Copying all of them, a fixed number, needs no call.
#[inline]
fn append<const N: usize>(text: &mut Vec<u8>, bytes: [u8; N], length: usize) {
    let end = text.len() + length;
    text.extend_from_slice(&bytes);
    text.truncate(end);
}

/// Writes the digits of `whole`, and then the byte `end`.
#[inline(always)]
pub(super) fn write_whole(whole: i64, end: u8, text: &mut Vec<u8>) {
    let Some(triple) = usize::try_from(whole).ok().and_then(|whole| TRIPLES.get(whole)) else {
        return write_long(whole, end, text);
    };
    // The digits that count are those from the first that is not 0, or else the last.
    let zeros = (triple | 1 << 16).trailing_zeros() / 8;
    let bytes = (triple | u32::from_le_bytes([b'0', b'0', b'0', end])) >> (8 * zeros);
    append(text, bytes.to_le_bytes(), 4 - zeros as usize);
}

#[inline(never)]
fn write_long(whole: i64, end: u8, text: &mut Vec<u8>) {
    if (1000..1_000_000).contains(&whole) {
        let bytes =
            (TRIPLES[whole as usize % 1000] | u32::from_le_bytes([b'0', b'0', b'0', end])).to_le_bytes();
        write_whole(whole / 1000, end, text);
        text.pop();
        return text.extend_from_slice(&bytes);
    }
    text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    text.push(end);
}

/// Writes nine decimals less the zeros at their end, and then the byte `end`.
#[inline]
pub(super) fn write_decimals(billionths: u32, end: u8, text: &mut Vec<u8>) {
    let triple = |unit: u32| u128::from(TRIPLES[(billionths / unit % 1000) as usize]);
    let digits = triple(1_000_000) | triple(1000) << 24 | triple(1) << 48;
    let length = 16 - digits.leading_zeros() as usize / 8;
    append(text, (digits | u128::from_le_bytes([b'0'; 16])).to_le_bytes(), length);
    text.push(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut text = b"x".to_vec();
        write(&mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn digits_are_those_of_the_standard_library() {
        for whole in (-1100..1100).chain(998_900..1_001_100).chain([20_003, i64::MIN, i64::MAX]) {
            assert_eq!(written(|text| write_whole(whole, b',', text)), format!("x{whole},"));
        }
        for billionths in (0..7).flat_map(|power| (0..1000).map(move |n| n * 10u32.pow(power))) {
            for billionths in [billionths, 999_999_999 - billionths] {
                let all = format!("x{billionths:09}");
                assert_eq!(
                    written(|text| write_decimals(billionths, b',', text)),
                    format!("{},", all.trim_end_matches('0'))
                );
            }
        }
    }
}
