//! A sparse row times a matrix: the sum of a few of the matrix's rows.

use crate::vector::Vector;

/// A row's number, and its factor.
pub(crate) type Term = (u32, f32);

/// Lists the values that are not zero. `room` only ever grows.
#[inline(always)]
pub(crate) fn terms_of<'a>(values: &[f32], room: &'a mut Vec<Term>) -> &'a [Term] {
    room.resize(room.len().max(values.len()), Term::default());
    let mut count = 0;
    // A branch would often be guessed wrongly.
    for (row, &value) in (0..).zip(values) {
        room[count] = (row, value);
        count += usize::from(value != 0.0);
    }
    &room[..count]
}

/// Adds the terms to `sums`, which is as long as a row of `matrix`, and is whole vectors.
#[inline(always)]
pub(crate) fn add_rows<V: Vector>(terms: &[Term], matrix: &[f32], sums: &mut [f32]) {
    let mut done = 0;
    while done < sums.len() {
        done += match (sums.len() - done) / V::LANES {
            12.. if V::REGISTERS > 12 => add_part::<V, 12>(terms, matrix, sums, done),
            8.. if V::REGISTERS > 12 => add_part::<V, 8>(terms, matrix, sums, done),
            6.. => add_part::<V, 6>(terms, matrix, sums, done),
            4.. => add_part::<V, 4>(terms, matrix, sums, done),
            3 => add_part::<V, 3>(terms, matrix, sums, done),
            2 => add_part::<V, 2>(terms, matrix, sums, done),
            _ => add_part::<V, 1>(terms, matrix, sums, done),
        };
    }
}

/// Sums `N` vectors from `start` on in registers, and returns their length.
#[inline(always)]
fn add_part<V: Vector, const N: usize>(
    terms: &[Term],
    matrix: &[f32],
    sums: &mut [f32],
    start: usize,
) -> usize {
    let (stride, len) = (sums.len(), N * V::LANES);
    let (sums, mut registers) = (&mut sums[start..][..len], [V::splat(0.0); N]);
    let lanes = |vector: usize| vector * V::LANES..(vector + 1) * V::LANES;
    for vector in 0..N {
        registers[vector] = V::load(&sums[lanes(vector)]);
    }
    for &(row, factor) in terms {
        let row = &matrix[row as usize * stride + start..][..len];
        for vector in 0..N {
            registers[vector] = registers[vector].add_scaled(factor, V::load(&row[lanes(vector)]));
        }
    }
    for vector in 0..N {
        registers[vector].store(&mut sums[lanes(vector)]);
    }
    len
}
