//! A sorting network over a matrix whose rows are vectors.
//!
//! The order is column by column until the very end, because comparing two rows needs no shuffle.
//! Batcher's odd-even network sorts each column, bitonic merges join ever more neighbouring
//! columns, and a transposition puts the result in the order of memory.

use fearless_simd::prelude::*;

/// Repeats `$body` with `$name` as a constant. Rows stay in registers only if every index is known
/// at compile time, and the optimiser does not unroll nested loops of this size.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),*] $body:block) => {
        $({ const $name: usize = $value; $body })*
    };
}

/// Sorts `items`, which fill exactly `ROWS` vectors, in the order of `item ^ flip`.
#[inline(always)]
pub(super) fn sort<S: Simd, V: SimdInt<S>, const ROWS: usize>(
    simd: S,
    items: &mut [V::Element],
    flip: V::Element,
) {
    assert!(items.len() == ROWS * V::LEN && matches!(ROWS, 2 | 4 | 8 | 16));
    let flip = V::splat(simd, flip);
    let mut rows = [flip; ROWS];
    for (index, row) in rows.iter_mut().enumerate() {
        *row ^= V::from_slice(simd, &items[index * V::LEN..][..V::LEN]);
    }
    sort_columns(&mut rows);
    unrolled!(COLUMNS in [2, 4, 8, 16, 32] {
        if const { COLUMNS <= V::LEN } {
            merge_columns::<S, V, ROWS, COLUMNS>(&mut rows);
        }
    });
    transpose(&mut rows);
    for (index, &row) in rows.iter().enumerate() {
        (row ^ flip).store_slice(&mut items[index * V::LEN..][..V::LEN]);
    }
}

#[inline(always)]
fn sort_columns<S: Simd, V: SimdInt<S>, const ROWS: usize>(rows: &mut [V; ROWS]) {
    unrolled!(RUN in [1, 2, 4, 8] {
        unrolled!(GAP in [8, 4, 2, 1] {
            if const { GAP <= RUN && RUN < ROWS } {
                // After its first step, a merge leaves `GAP` rows alone at each end.
                let (skipped, pairs) = if GAP == RUN { (0, RUN) } else { (GAP, RUN.abs_diff(GAP)) };
                for pair in 0..ROWS / (2 * RUN) * pairs {
                    order_pair::<S, V, GAP>(rows, pair / pairs * 2 * RUN + skipped, pair % pairs);
                }
            }
        });
    });
}

/// Merges the two sorted halves of each group of `COLUMNS` columns.
#[inline(always)]
fn merge_columns<S: Simd, V: SimdInt<S>, const ROWS: usize, const COLUMNS: usize>(
    rows: &mut [V; ROWS],
) {
    // Comparing each item with its mirror image leaves two bitonic halves, one below the other.
    for top in 0..ROWS / 2 {
        let bottom = ROWS - 1 - top;
        let (low, high) = ordered(rows[top], swap_lanes(rows[bottom], COLUMNS - 1));
        let second_half = lanes_with_bit::<S, V>(low, COLUMNS / 2);
        rows[top] = second_half.select(high, low);
        rows[bottom] = swap_lanes(second_half.select(low, high), COLUMNS - 1);
    }
    unrolled!(GAP in [8, 4, 2, 1] {
        if const { GAP < COLUMNS / 2 } {
            for pair in 0..ROWS / 2 {
                let (left, right) = trade_lanes(rows[2 * pair], rows[2 * pair + 1], GAP);
                let (low, high) = ordered(left, right);
                (rows[2 * pair], rows[2 * pair + 1]) = trade_lanes(low, high, GAP);
            }
        }
    });
    unrolled!(GAP in [8, 4, 2, 1] {
        if const { GAP < ROWS } {
            for pair in 0..ROWS / 2 {
                order_pair::<S, V, GAP>(rows, 0, pair);
            }
        }
    });
}

/// Turns column order into row order, by one perfect shuffle for each bit of a row's index.
#[inline(always)]
fn transpose<S: Simd, V: SimdInt<S>, const ROWS: usize>(rows: &mut [V; ROWS]) {
    unrolled!(BIT in [1, 2, 4, 8] {
        if const { BIT < ROWS } {
            let before = *rows;
            for top in 0..ROWS / 2 {
                (rows[2 * top], rows[2 * top + 1]) = before[top].interleave(before[top + ROWS / 2]);
            }
        }
    });
}

/// Orders the `pair`th pair of rows that are `GAP` apart, counting from row `first`.
#[inline(always)]
fn order_pair<S: Simd, V: SimdInt<S>, const GAP: usize>(rows: &mut [V], first: usize, pair: usize) {
    let upper = first + pair / GAP * 2 * GAP + pair % GAP;
    (rows[upper], rows[upper + GAP]) = ordered(rows[upper], rows[upper + GAP]);
}

#[inline(always)]
fn ordered<S: Simd, V: SimdInt<S>>(a: V, b: V) -> (V, V) {
    (a.min(b), a.max(b))
}

/// Gathers the lanes of `a` and `b` whose index lacks `bit` in one vector, and the others opposite
/// them in a second. Doing it twice restores both.
#[inline(always)]
fn trade_lanes<S: Simd, V: SimdInt<S>>(a: V, b: V, bit: usize) -> (V, V) {
    let with_bit = lanes_with_bit::<S, V>(a, bit);
    (with_bit.select(swap_lanes(b, bit), a), with_bit.select(b, swap_lanes(a, bit)))
}

/// Moves lane `i` to lane `i ^ bits`.
#[inline(always)]
fn swap_lanes<S: Simd, V: SimdInt<S>>(vector: V, bits: usize) -> V {
    const BYTE_INDICES: [u8; 64] = {
        let (mut indices, mut byte) = ([0; 64], 0);
        while byte < 64 {
            indices[byte] = byte as u8;
            byte += 1;
        }
        indices
    };
    let (simd, byte_bits) = (vector.token(), (bits * size_of::<V::Element>()) as u8);
    let identity =
        V::from_bytes(V::ByteVector::from_slice(simd, &BYTE_INDICES[..V::ByteVector::LEN]));
    let indices = identity ^ V::from_bytes(V::ByteVector::splat(simd, byte_bits));
    // A shuffle within 16-byte blocks is the cheaper one, and merges with the blends around it.
    if byte_bits < 16 {
        let within_block = indices & V::from_bytes(V::ByteVector::splat(simd, 15));
        vector.swizzle_dyn_within_blocks(within_block.to_bytes())
    } else {
        vector.swizzle_dyn(indices.to_bytes())
    }
}

#[inline(always)]
fn lanes_with_bit<S: Simd, V: SimdInt<S>>(like: V, bit: usize) -> V::Mask {
    // Dividing all ones by 2^bit + 1 gives `bit` ones and `bit` zeros by turns.
    V::Mask::from_bitmask(like.token(), !(u64::MAX / ((1 << bit) + 1)))
}
