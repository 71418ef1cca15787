//! Storage in the scene's own number format, read as `f64`.

use lantern_math::{Family, Number, Tagged, Vec3, untag};

use crate::simd::{prefetch, xyz};

struct Rows<const K: usize>;

impl<const K: usize> Family for Rows<K> {
    type Of<N: Number> = Vec<[N; K]>;
}

/// Rows of `K` numbers.
pub(crate) struct Column<const K: usize>(Tagged<Rows<K>>);

impl<const K: usize> Column<K> {
    pub fn new<N: Number>(rows: Vec<[N; K]>) -> Self {
        Self(N::tag(rows))
    }

    pub fn len(&self) -> usize {
        untag!(&self.0, rows => rows.len())
    }

    #[inline(always)]
    pub fn get(&self, row: u32) -> [f64; K] {
        untag!(&self.0, rows => {
            let row = &rows[row as usize];
            std::array::from_fn(|k| row[k].to_f64())
        })
    }

    /// Starts to fetch a row.
    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        untag!(&self.0, rows => {
            let row = rows.as_ptr().wrapping_add(row as usize);
            prefetch(row);
            if K > 4 {
                prefetch(row.wrapping_add(1).wrapping_byte_sub(1));
            }
        });
    }

    pub fn bytes(&self) -> usize {
        untag!(&self.0, rows => size_of_val(rows.as_slice()))
    }
}

impl Column<3> {
    /// Three rows at once.
    #[inline(always)]
    pub fn vectors(&self, [a, b, c]: [u32; 3]) -> [Vec3<f64>; 3] {
        untag!(&self.0, rows => xyz!(k => Vec3::from(rows[[a, b, c][k] as usize]).to_f64()))
    }
}
